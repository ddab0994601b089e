import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { zipSync } from 'fflate';
import { description, engines, license, name, version } from '../../package.json';
import { operationsIn, parseToolsets } from '../../src/operations/registry.ts';
import { filesIn } from '../../src/storage/listing.ts';
import { runtimePackages } from './npm.ts';

const ENTRY = 'dist/pith.js';
/** Desktop has no workspace, so the model needs `list_repositories` to learn what was picked. */
const TOOLSETS = ['core', 'manage'];
/** Only a compiler would read these. */
const ADDON_SOURCE = /^node_modules\/(node-addon-api|@photostructure\/sqlite\/src)\//;

const placeholder = (variable: string): string => `\${${variable}}`;

function manifest(): object {
  return {
    manifest_version: '0.3',
    name,
    display_name: 'Pith',
    version,
    description,
    author: { name: 'Pith contributors' },
    license,
    server: {
      type: 'node',
      entry_point: ENTRY,
      mcp_config: {
        command: 'node',
        args: [
          `${placeholder('__dirname')}/${ENTRY}`,
          ...['serve', '--tools', TOOLSETS.join(), '--root'],
          placeholder('user_config.folders'),
        ],
      },
    },
    tools: operationsIn(parseToolsets(TOOLSETS)).map(({ name, description }) => ({ name, description })),
    user_config: {
      folders: {
        type: 'directory',
        title: 'Project folders',
        description: 'The projects that Pith may read. The first is the default. A home folder is refused.',
        multiple: true,
        required: true,
      },
    },
    compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: engines.node } },
  };
}

/** The `.mcpb` file for Claude Desktop: one zip for every platform, which needs no install step. */
export function desktopBundle(): Uint8Array {
  const files = ['LICENSE', 'dist', ...runtimePackages().map(({ folder }) => folder)]
    .flatMap(filesIn)
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => !ADDON_SOURCE.test(file));
  return zipSync({
    'manifest.json': Buffer.from(JSON.stringify(manifest(), null, 2)),
    ...Object.fromEntries(files.map((file) => [file, readFileSync(file)])),
  });
}
