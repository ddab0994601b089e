import { statePaths } from '../../config/paths.ts';
import { type Registry, withRegistry } from '../../workspace/registry.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';

interface Options {
  repoId: string;
  root: string;
  force?: boolean;
}

function printing(change: (registry: Registry, options: Options) => string): (options: Options) => void {
  return (options) => print(withRegistry(statePaths(), (registry) => change(registry, options)));
}

export const register: DefineCommand = (command) =>
  command
    .requiredOption('--repo-id <id>', 'What tools will call it')
    .option('--root <dir>', 'Its folder', '.')
    .action(printing((registry, { repoId, root }) => `Registered ${registry.register(repoId, root).id}.`));

export const update: DefineCommand = (command) =>
  command
    .requiredOption('--repo-id <id>')
    .option('--root <dir>', 'Its new folder', '.')
    .option('--force', 'Confirm that the id should name another folder')
    .action(
      printing(
        (registry, { repoId, root, force = false }) => `Updated ${registry.update(repoId, root, { force }).id}.`,
      ),
    );

export const unregister: DefineCommand = (command) =>
  command.requiredOption('--repo-id <id>').action(
    printing((registry, { repoId }) => {
      registry.unregister(repoId);
      return `Unregistered ${repoId}.`;
    }),
  );
