import { basename } from 'node:path';
import { Option } from 'commander';
import { OUTPUT_MODES, type OutputMode, SCHEMA_PROFILES, type SchemaProfile } from '../../config/schema.ts';
import { announceServer, exitOnSignals } from '../../daemon/running.ts';
import { SERVICE_MANAGERS, type ServiceManager } from '../../daemon/unit.ts';
import { LOOPBACK, parsePort } from '../../http/listen.ts';
import type { ServerOptions } from '../../mcp/server.ts';
import { Engine } from '../../operations/engine.ts';
import { parseToolsets } from '../../operations/registry.ts';
import { usableRoot } from '../../workspace/roots.ts';
import type { DefineCommand } from '../commands.ts';
import { print, printError } from '../output.ts';

interface Options {
  tools?: string;
  root?: string[];
  outputMode?: OutputMode;
  schemaProfile?: SchemaProfile;
  http?: boolean;
  host: string;
  port: number;
  allowHost?: string[];
  daemon?: boolean;
  unit?: ServiceManager | true;
  print?: boolean;
}

const DEFAULT_PORT = 3355;

const httpOption = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ http: true }).conflicts('daemon');

export const serve: DefineCommand = (command) =>
  command
    .option('--tools <sets>', 'The tool sets to list, such as core,navigate or all (default: core)')
    .option('--root <folders...>', 'Serve only these folders; the first is the workspace')
    .addOption(new Option('--output-mode <mode>', 'The forms that replies take').choices(OUTPUT_MODES))
    .addOption(
      new Option('--schema-profile <profile>', 'The JSON Schema dialect of the tool list').choices(SCHEMA_PROFILES),
    )
    .addOption(httpOption('--http', 'Serve Streamable HTTP at /mcp instead of stdio'))
    .addOption(httpOption('--host <address>', 'The address to listen on').default(LOOPBACK))
    .addOption(httpOption('--port <port>', 'The port; 0 takes a free one').default(DEFAULT_PORT).argParser(parsePort))
    .addOption(httpOption('--allow-host <names...>', 'Further names that Host and Origin may hold'))
    .addOption(
      new Option('--daemon', 'Keep indexes warm for commands and stdio servers').conflicts([
        'tools',
        'root',
        'outputMode',
        'schemaProfile',
      ]),
    )
    .addOption(
      new Option('--unit [manager]', "Write the daemon's service unit instead of running it")
        .choices(SERVICE_MANAGERS)
        .implies({ daemon: true }),
    )
    .addOption(new Option('--print', 'Print the unit instead of writing it').implies({ daemon: true, unit: true }))
    .action(runServer);

async function runServer(options: Options): Promise<void> {
  const roots = options.root?.map(usableRoot);
  const engine = new Engine({ longLived: true, roots });
  const { server } = engine.configFile.current();
  if (options.daemon) {
    const { runDaemon, writeUnit } = await import('./daemon.ts');
    if (!options.unit) return runDaemon(engine);
    const native = process.platform === 'darwin' ? 'launchd' : 'systemd';
    return writeUnit(options.unit === true ? native : options.unit, { printOnly: options.print });
  }
  const serverOptions: ServerOptions = {
    folder: roots?.[0] ?? (process.env.CLAUDE_PROJECT_DIR || process.cwd()),
    ignoresClientRoots: !!roots,
    toolsets: parseToolsets(options.tools?.split(',').map((name) => name.trim()) ?? server.tools),
    outputMode: options.outputMode ?? server.output_mode,
    schemaProfile: options.schemaProfile ?? server.schema_profile,
    patienceMs: server.index_wait_ms,
  };
  const workspace = basename(serverOptions.folder);
  if (options.http) {
    const { serveOnHttp } = await import('../../http/mcp.ts');
    const { host, port, allowHost: allowedHosts = [] } = options;
    const address = await serveOnHttp(engine, serverOptions, { host, port, allowedHosts });
    exitOnSignals();
    announceServer(engine.paths, { kind: 'http', address, workspace });
    if (!/^(127\.|localhost$|::1$)/.test(host)) printError('Other machines can reach this server, without encryption.');
    print(`MCP is served at ${address}\nClients send "Authorization: Bearer TOKEN"; \`pith token\` prints the token.`);
  } else {
    const { serveOnStdio } = await import('../../mcp/stdio.ts');
    serveOnStdio(engine, serverOptions);
    // Later, so that the handshake does not wait for it.
    setTimeout(announceServer, 200, engine.paths, { kind: 'stdio', workspace }).unref();
  }
}
