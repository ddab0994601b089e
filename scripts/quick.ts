import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** The wake-up brief may need the tokenizer, which the program's chunks hold already. */
const linkBrief: Plugin = {
  name: 'link-brief',
  setup: (bundler) => bundler.onResolve({ filter: /\/brief\.ts$/ }, () => ({ path: './brief.js', external: true })),
};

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

/**
 * Builds a command that must start almost as fast as Node itself (see `src/cli/quick.ts`). What it imports with
 * `import()` goes into files of their own, so that it is not even read until needed. Returns the files bundled.
 */
export async function buildQuick(entry: string, common: BuildOptions): Promise<string[]> {
  const name = basename(entry, '.ts');
  const options = {
    ...common,
    format: 'cjs',
    metafile: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundle.url' },
    banner: { js: "const bundle = { get url() { return require('node:url').pathToFileURL(__filename); } };" },
  } satisfies BuildOptions;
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
  const first = await build({ ...options, entryPoints: [entry], plugins: [splitLater, plainDefaults], write: false });
  const rest = await Promise.all(
    [...later].map(([source, file]) =>
      build({ ...options, entryPoints: [source], outfile: `dist/chunks/${file}`, supported: {}, plugins: [linkBrief] }),
    ),
  );
  // esbuild leaves other characters in regular expressions, and one of them makes the whole file slow to decode.
  const code = first.outputFiles[0].text.replace(
    /(?<!\\)[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const source = `(function (require, module, __filename) {${code}\n})`;
  writeFileSync(`dist/chunks/${name}.quick`, source);
  writeFileSync(`dist/chunks/${name}.quick.cache`, compileWhole(source));
  return [first, ...rest].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

function compileWhole(source: string): Buffer {
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  // V8 accepts a cache only under the flags that it was written with.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}
