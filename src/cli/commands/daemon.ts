import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { announceServer } from '../../daemon/running.ts';
import { Daemon } from '../../daemon/server.ts';
import { type ServiceManager, serviceUnit } from '../../daemon/unit.ts';
import type { Engine } from '../../operations/engine.ts';
import { renamePath } from '../../support/locked-files.ts';
import { builtFile } from '../../support/package.ts';
import { print } from '../output.ts';
import { parseTwin, twinCommands } from '../tool-command.ts';

export async function runDaemon(engine: Engine): Promise<void> {
  const commands = { names: twinCommands().map(({ name }) => name), parse: parseTwin };
  const { pid, version, address } = await new Daemon(engine, commands).start();
  if (pid !== process.pid) return print(`A daemon is already running (pid ${pid}, version ${version}).`);
  announceServer(engine.paths, { kind: 'daemon', address });
  print(`The daemon is listening on ${address}`);
}

export function writeUnit(manager: ServiceManager, { printOnly }: { printOnly?: boolean }): void {
  const command = [process.execPath, builtFile('pith.js'), 'serve', '--daemon'];
  const { file, text, enable } = serviceUnit(manager, command, homedir(), process.env);
  if (printOnly) {
    print(text.trimEnd());
    return;
  }
  mkdirSync(dirname(file), { recursive: true });
  if (existsSync(file) && readFileSync(file, 'utf8') !== text) {
    const backup = `${file}.${Date.now()}.bak`;
    renamePath(file, backup);
    print(`Kept the earlier unit as ${backup}`);
  }
  writeFileSync(file, text);
  print(`Wrote ${file}\nStart it with: ${enable}`);
}
