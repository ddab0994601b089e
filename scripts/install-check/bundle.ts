import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Machine } from './machine.ts';

/** Installed only for this check, so that `npm ci` stays light. */
const MCPB = { name: '@anthropic-ai/mcpb', version: '2.1.2' };
const PLATFORMS = ['darwin', 'linux', 'win32'].flatMap((system) => [`${system}-arm64`, `${system}-x64`]);

interface Launch {
  command: string;
  args: string[];
}

/** Validates and unpacks a bundle with the format's own tools, and queries it as its manifest says to start it. */
export async function checkBundle(machine: Machine, bundle: string): Promise<void> {
  const [tools, unpacked] = [join(machine.folder, 'tools'), join(machine.folder, 'extension')];
  machine.npm('install', '--prefix', tools, '--ignore-scripts', `${MCPB.name}@${MCPB.version}`);
  const mcpb = join(tools, 'node_modules', '.bin', 'mcpb');
  const manifestFile = join(unpacked, 'manifest.json');
  machine.run(mcpb, ['unpack', bundle, unpacked]);
  machine.run(mcpb, ['validate', manifestFile]);
  assert.deepEqual(readdirSync(join(unpacked, 'node_modules/@photostructure/sqlite/prebuilds')).sort(), PLATFORMS);

  const library = pathToFileURL(join(tools, 'node_modules', MCPB.name, 'dist', 'index.js')).href;
  const { getMcpConfigForManifest } = (await import(library)) as {
    getMcpConfigForManifest(options: object): Promise<Launch>;
  };
  const launch = await getMcpConfigForManifest({
    manifest: JSON.parse(readFileSync(manifestFile, 'utf8')),
    extensionPath: unpacked,
    userConfig: { folders: [machine.project] },
    systemDirs: {},
    pathSeparator: sep,
  });
  await query(machine, launch, 'with-addon');
  // As in Claude Desktop on macOS, which refuses the addon.
  if (machine.run(machine.node, ['-p', '!!process.getBuiltinModule("node:sqlite")?.backup']).startsWith('true')) {
    await query(machine, { ...launch, args: ['--no-addons', ...launch.args] }, 'without-addon');
  }
}

async function query({ env, folder }: Machine, launch: Launch, state: string): Promise<void> {
  const client = new Client({ name: 'install-check', version: '1' });
  const place = { cwd: env.HOME, env: { ...env, PITH_HOME: join(folder, state) } };
  await client.connect(new StdioClientTransport({ ...launch, ...place }));
  try {
    const { content } = await client.callTool({ name: 'search_source', arguments: { query: 'brew coffee' } });
    assert.match(JSON.stringify(content), /menu\.py:1-2 brew_coffee/);
  } finally {
    await client.close();
  }
}
