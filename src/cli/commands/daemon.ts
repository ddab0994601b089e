import { homedir } from 'node:os';
import { pithCommand } from '../../clients/launch.ts';
import { realLocation, UserFile } from '../../clients/user-file.ts';
import { announceServer } from '../../daemon/running.ts';
import { Daemon } from '../../daemon/server.ts';
import { type ServiceManager, serviceUnit } from '../../daemon/unit.ts';
import type { Engine } from '../../operations/engine.ts';
import { print } from '../output.ts';
import { parseTwin, twinCommands } from '../tool-command.ts';
import { parseCall } from './call.ts';

export async function runDaemon(engine: Engine): Promise<void> {
  const commands = {
    names: ['call', ...twinCommands().map(({ name }) => name)],
    parse: (words: string[]) => (words[0] === 'call' ? parseCall(words.slice(1)) : parseTwin(words)),
  };
  const { pid, version, address } = await new Daemon(engine, commands).start();
  if (pid !== process.pid) return print(`A daemon is already running (pid ${pid}, version ${version}).`);
  announceServer(engine.paths, { kind: 'daemon', address });
  print(`The daemon is listening on ${address}`);
}

export function writeUnit(manager: ServiceManager, { printOnly }: { printOnly?: boolean }): void {
  const command = [...pithCommand(), 'serve', '--daemon'];
  const { file, text, enable } = serviceUnit(manager, command, homedir(), process.env);
  if (printOnly) {
    print(text.trimEnd());
    return;
  }
  const unit = new UserFile(realLocation(file));
  if (unit.text !== undefined && unit.text !== text) {
    const backup = `${file}.${Date.now()}.bak`;
    new UserFile(backup).write(unit.text, { isPrivate: true });
    print(`Kept the earlier unit as ${backup}`);
  }
  unit.write(text, { isPrivate: false });
  print(`Wrote ${file}\nStart it with: ${enable}`);
}
