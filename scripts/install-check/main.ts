import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { pack } from '../release/npm.ts';
import { checkBundle } from './bundle.ts';
import { checkGlobalInstall } from './global.ts';
import { Machine } from './machine.ts';

const { values, positionals } = parseArgs({ options: { node: { type: 'string' } }, allowPositionals: true });

/** `pack` and `git` stand for this checkout; the second for its last commit. */
function check(machine: Machine, source: string): Promise<void> {
  if (source === 'pack') return checkGlobalInstall(machine, pack(machine.folder));
  if (source === 'git') return checkGlobalInstall(machine, `git+${pathToFileURL('.')}`);
  if (source.endsWith('.tgz')) return checkGlobalInstall(machine, resolve(source));
  if (source.endsWith('.mcpb')) return checkBundle(machine, resolve(source));
  throw new Error(`Expected pack, git, a .tgz file or an .mcpb file, not "${source}".`);
}

for (const source of positionals.length ? positionals : ['pack', 'git']) {
  const machine = new Machine(resolve(values.node ?? process.execPath));
  try {
    await check(machine, source);
    console.log(`ok ${source} on Node ${machine.run('node', ['--version']).trim()}`);
  } finally {
    rmSync(machine.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
