import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Commands that stand in the path of every shell command an agent runs: the first argument, and the file in `cli`. */
export const QUICK_COMMANDS: ReadonlyMap<string, string> = new Map([
  ['-c', 'wrap'],
  ['hook', 'hook'],
]);

export interface QuickCommand<Result> {
  run(args: string[]): Promise<Result>;
}

/**
 * Loads one as a single script, with the bytecode that the build made for it. That spares the module loader and the
 * compiler, which together take longer than the command. Another version of Node ignores the bytecode.
 */
export function loadQuick<Result = void>(dist: string, name: string): QuickCommand<Result> {
  const filename = join(dist, 'chunks', `${name}.quick`);
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: readFileSync(`${filename}.cache`),
  });
  const module = { exports: {} as QuickCommand<Result> };
  script.runInThisContext()(require, module, filename);
  return module.exports;
}
