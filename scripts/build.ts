import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { grammarFile, LANGUAGES } from '../src/languages/table.ts';
import { buildDashboard } from './dashboard.ts';
import { assemble } from './kernels.ts';
import { thirdPartyNotices } from './notices.ts';
import { buildRankTables } from './rank-tables.ts';
import { buildQuickScript, buildScript, scriptFile } from './script-bundle.ts';

const common = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  // Profiles are readable with names kept.
  minify: !process.env.PITH_DEBUG_BUILD,
  metafile: true,
  legalComments: 'none',
  external: ['@photostructure/sqlite'],
  // Bundled CommonJS packages require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
} satisfies BuildOptions;

rmSync('dist', { recursive: true, force: true });
const workers = await build({
  ...common,
  entryPoints: { worker: 'src/index/worker.ts', 'proxy-worker': 'src/proxy/worker.ts' },
  outdir: 'dist/chunks',
});
const scripts = await Promise.all([
  buildScript('program', common),
  ...['wrap', 'hook', 'forward'].map((name) => buildQuickScript(name, common)),
]);

// The daemon tells builds apart by this file.
const programHash = createHash('sha256')
  .update(readFileSync(scriptFile('program')))
  .digest('hex');
await build({
  ...common,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/pith.js',
  format: 'cjs',
  banner: { js: `#!/usr/bin/env node\n// ${programHash}` },
});
writeFileSync('dist/package.json', '{ "type": "commonjs" }');
writeFileSync('dist/chunks/package.json', '{ "type": "module" }');
chmodSync('dist/pith.js', 0o755);

const grammars = new Map([
  ['runtime.wasm', 'node_modules/web-tree-sitter/web-tree-sitter.wasm'],
  ...LANGUAGES.map((language): [string, string] => [grammarFile(language), `node_modules/${language.grammar}`]),
]);
for (const [name, file] of grammars) cpSync(file, `dist/grammars/${name}`);
cpSync('src/languages/queries', 'dist/queries', { recursive: true });
await assemble('src/embeddings/scan.wat', 'dist/scan.wasm');
await buildRankTables('dist/tokens');
await buildDashboard('dist/dashboard');

// Indexes are named after everything that decides their content, so a change to any of it rebuilds them.
const format = createHash('sha256');
const queries = readdirSync('dist/queries').map((name) => `dist/queries/${name}`);
for (const file of [
  'dist/chunks/worker.js',
  'src/index/store.ts',
  'src/index/packed-facts.ts',
  'src/languages/rows.ts',
  'src/index/content-rules.ts',
  'src/languages/detect.ts',
  ...queries.sort(),
  ...grammars.values(),
]) {
  format.update(readFileSync(file));
}
writeFileSync('dist/index-format', format.digest('hex').slice(0, 12));

const bundled = [workers, ...scripts.flat()].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices([...bundled, ...grammars.values()]));
