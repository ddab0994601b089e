import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { GUARDED_TOOLSETS } from '../../src/operations/operation.ts';
import { findOperation } from '../../src/operations/registry.ts';
import { type Connection, connectionOver, PITH, type Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Request } from './calls.ts';

/** One way to reach the tools. */
export interface Interface {
  /** The text of the reply. A failure throws. */
  ask(...request: Request): Promise<string>;
  /** The least that a call of this interface can do. */
  floor(): Promise<unknown>;
  close(): Promise<unknown>;
}

const TOKEN = 'benchmark';
const SERVE = [PITH, 'serve', '--output-mode', 'text', '--tools', ['all', ...GUARDED_TOOLSETS].join()];

export const runProgram = promisify(execFile);

export const INTERFACES: Record<string, (sandbox: Sandbox, cwd: string) => Promise<Interface>> = {
  stdio: async (sandbox, cwd) => overMcp(await sandbox.connect(process.execPath, SERVE, cwd)),

  async http({ env }, cwd) {
    const server = await startServer([...SERVE, '--http', '--port', '0'], { cwd, env: { ...env, PITH_TOKEN: TOKEN } });
    const client = new Client({ name: 'pith-bench', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(server.address), { requestInit }));
    return { ...overMcp(connectionOver(client, cwd)), close: () => client.close().then(() => stop(server.child)) };
  },

  async daemon({ env }, cwd) {
    const { child } = await startServer([PITH, 'serve', '--daemon'], { cwd, env });
    return { ...commandLine(env, cwd), close: () => stop(child) };
  },

  command: async ({ env }, cwd) => commandLine(env, cwd),
};

function overMcp({ call, client }: Connection): Interface {
  return {
    ask: async (...request) => (await call(...request)).text,
    floor: () => client.ping(),
    close: () => client.close(),
  };
}

function commandLine(env: Record<string, string>, cwd: string): Interface {
  const node = async (args: string[]): Promise<string> =>
    (await runProgram(process.execPath, args, { cwd, env })).stdout;
  return {
    ask: (...request) => node([PITH, ...wordsOf(...request)]),
    floor: () => node(['-e', '0']),
    close: async () => {},
  };
}

/** The tool's own command where it has one. */
function wordsOf(...[tool, args]: Request): string[] {
  const { command, positional } = findOperation(tool);
  if (!command) return ['call', tool, JSON.stringify(args)];
  const flags = Object.entries(args).filter(([name]) => name !== positional);
  return [
    command,
    ...flags.map(([name, value]) => `--${name.replaceAll('_', '-')}=${value}`),
    ...(positional && positional in args ? ['--', String(args[positional])] : []),
  ];
}

function stop(child: ChildProcess): Promise<unknown> {
  child.kill();
  return once(child, 'exit');
}
