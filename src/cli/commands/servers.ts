import { statePaths } from '../../config/paths.ts';
import { runningServers } from '../../daemon/running.ts';
import { bearerToken } from '../../http/token.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';

export const servers: DefineCommand = (command) =>
  command.option('--json', 'Print the structured form').action(({ json }: { json?: boolean }) => {
    const running = runningServers(statePaths());
    const lines = running.map(({ kind, pid, version, workspace, address }) =>
      [kind.padEnd(9), `pid ${pid}`, version, workspace, address].filter(Boolean).join('  '),
    );
    print(json ? JSON.stringify({ servers: running }) : lines.join('\n') || 'No server is running.');
  });

export const token: DefineCommand = (command) => command.action(() => print(bearerToken(statePaths())));
