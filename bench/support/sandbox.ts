import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse, stringify } from 'smol-toml';
import { statePaths } from '../../src/config/paths.ts';
import { builtFile } from '../../src/support/package.ts';

export const PITH = builtFile('pith.js');

export const CODEGRAPH_ENV = {
  DO_NOT_TRACK: '1',
  CODEGRAPH_TELEMETRY: '0',
  CODEGRAPH_NO_UPDATE_CHECK: '1',
  CODEGRAPH_NO_DOWNLOAD: '1',
  CODEGRAPH_NO_DAEMON: '1',
};

export interface ToolReply<Data> {
  text: string;
  data: Data;
  ms: number;
}

export interface Connection {
  client: Client;
  call<Data>(tool: string, args: Record<string, unknown>): Promise<ToolReply<Data>>;
}

const CALL_TIMEOUT_MS = 600_000;

const folders: string[] = [];
process.once('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A scratch home and a clean environment, removed when the process exits. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'pith-bench-'));
  readonly env: Record<string, string>;

  /** With `pithHome`, indexes are kept between runs, and its config is replaced. */
  constructor(pithHome?: string) {
    const home = join(this.folder, 'home');
    mkdirSync(home);
    this.env = { PATH: process.env.PATH ?? '', HOME: home, PITH_HOME: pithHome ?? join(this.folder, 'pith') };
    folders.push(this.folder);
    this.configure('');
  }

  /** Replaces `config.toml`. Adaptation is off unless `toml` has a `[learning]` table. */
  configure(toml: string): void {
    const settings = { learning: { enabled: false }, ...parse(toml) };
    mkdirSync(this.env.PITH_HOME, { recursive: true, mode: 0o700 });
    writeFileSync(statePaths(this.env.PITH_HOME).configFile, stringify(settings));
  }

  copyOf(corpus: string): string {
    const copy = join(this.folder, 'corpus');
    cpSync(corpus, copy, { recursive: true, verbatimSymlinks: true });
    return copy;
  }

  /** The official MCP client, on a real Pith server that has finished indexing `root`. */
  async servePith(root: string, outputMode = 'legacy_dual'): Promise<Connection> {
    const connection = await this.connect(
      process.execPath,
      [PITH, 'serve', '--tools', 'all', '--output-mode', outputMode],
      root,
    );
    await connection.call('reindex', {});
    return connection;
  }

  async connect(command: string, args: string[], cwd: string, env: Record<string, string> = {}): Promise<Connection> {
    const client = new Client({ name: 'pith-bench', version: '1' });
    await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...this.env, ...env } }));
    return connectionOver(client, cwd);
  }
}

export function connectionOver(client: Client, cwd: string): Connection {
  return {
    client,
    async call<Data>(name: string, args: Record<string, unknown>) {
      const start = performance.now();
      const result = await client.callTool({ name, arguments: args }, { timeout: CALL_TIMEOUT_MS });
      const ms = performance.now() - start;
      const text = result.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
      if (result.isError) throw new Error(`${name} failed in ${cwd}: ${text}`);
      return { text, data: result.structuredContent as Data, ms };
    },
  };
}
