import { statePaths } from '../../config/paths.ts';
import { Registry } from '../../workspace/registry.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';

interface Options {
  repoId: string;
  root: string;
  force?: boolean;
}

function withRegistry(change: (registry: Registry, options: Options) => string): (options: Options) => void {
  return (options) => {
    const registry = new Registry(statePaths().data);
    try {
      print(change(registry, options));
    } finally {
      registry.close();
    }
  };
}

export const register: DefineCommand = (command) =>
  command
    .requiredOption('--repo-id <id>', 'What tools will call it')
    .option('--root <dir>', 'Its folder', '.')
    .action(withRegistry((registry, { repoId, root }) => `Registered ${registry.register(repoId, root).id}.`));

export const update: DefineCommand = (command) =>
  command
    .requiredOption('--repo-id <id>')
    .option('--root <dir>', 'Its new folder', '.')
    .option('--force', 'Confirm that the id should name another folder')
    .action(
      withRegistry(
        (registry, { repoId, root, force = false }) => `Updated ${registry.update(repoId, root, { force }).id}.`,
      ),
    );

export const unregister: DefineCommand = (command) =>
  command.requiredOption('--repo-id <id>').action(
    withRegistry((registry, { repoId }) => {
      registry.unregister(repoId);
      return `Unregistered ${repoId}.`;
    }),
  );
