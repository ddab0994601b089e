import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type BuildOptions, type BuildResult, build, type Plugin } from 'esbuild';
import { CachedScript, HASH_LENGTH } from '../src/cli/bytecode.ts';

/** For a default import, esbuild would copy every property of the module at each start. */
const plainDefaults: Plugin = {
  name: 'plain-defaults',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes('env-paths') ? { path, namespace: 'default' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'default' }, ({ path }) => ({
      contents: `export default process.getBuiltinModule('${path}')`,
    }));
  },
};

// Importing `node:process` opens standard input and makes it non-blocking, and a slow pipe then fails with EAGAIN.
const globalProcess: Plugin = {
  name: 'global-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?process$/ }, () => ({ path: 'process', namespace: 'global' }));
    bundler.onLoad({ filter: /./, namespace: 'global' }, () => ({ contents: 'module.exports = process' }));
  },
};

const AS_SCRIPT = {
  format: 'cjs',
  metafile: true,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundle.url' },
  banner: { js: "const bundle = { get url() { return require('node:url').pathToFileURL(__filename); } };" },
} satisfies BuildOptions;

type Built = BuildResult<{ metafile: true }>;

/** Bundles `src/cli/NAME.ts` for `CachedScript`. What it imports with `import()` is only evaluated when needed. */
export async function buildScript(name: string, common: BuildOptions, plugins: Plugin[] = []): Promise<Built> {
  const built = await build({
    ...common,
    ...AS_SCRIPT,
    entryPoints: [`src/cli/${name}.ts`],
    plugins: [...plugins, plainDefaults, globalProcess],
    write: false,
  });
  // ASCII needs no decoding, but esbuild leaves other characters in regular expressions.
  const code = built.outputFiles[0].text.replace(
    /(?<!\\)[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  if (/[\u0080-\uffff]/.test(code)) throw new Error(`The script ${name} is not ASCII.`);
  const hash = createHash('sha256').update(code).digest('hex').slice(0, HASH_LENGTH);
  writeFileSync(scriptFile(name), `/*${hash}*/(function (require, module, __filename) {${code}\n})`);
  return built;
}

export function scriptFile(name: string): string {
  return `dist/chunks/${name}.script`;
}

/**
 * For a command that must start almost as fast as Node itself. What it imports with `import()` goes into files of their
 * own, so that it is not even read until needed.
 */
export async function buildQuickScript(name: string, common: BuildOptions): Promise<Built[]> {
  const later = new Map<string, string>();
  const splitLater: Plugin = {
    name: 'split-later',
    setup(bundler) {
      bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const source = resolve(resolveDir, path);
        if (!later.has(source)) later.set(source, `${name}-${later.size}-${basename(path, '.ts')}.cjs`);
        // The script is given the `require` of dist/pith.js.
        return { path: `./chunks/${later.get(source)}`, external: true };
      });
    },
  };
  const first = await buildScript(name, common, [splitLater]);
  new CachedScript(scriptFile(name), 'all').keepWhole();
  const rest = [...later].map(([source, file]) =>
    build({ ...common, ...AS_SCRIPT, entryPoints: [source], outfile: `dist/chunks/${file}`, plugins: [globalProcess] }),
  );
  return [first, ...(await Promise.all(rest))];
}
