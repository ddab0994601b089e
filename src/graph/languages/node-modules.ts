import { isBuiltin } from 'node:module';
import { parse } from 'jsonc-parser/lib/esm/main.js';
import type { ModuleLocation, ProjectFiles } from '../rules.ts';
import { folderOf, foldersAbove, joinPath, nearest } from './paths.ts';

type Json = Record<string, unknown>;

interface Package {
  folder: string;
  manifest: Json;
}

/** Where a `tsconfig.json` sends specifiers that are not relative. */
interface PathSettings {
  baseUrl?: string;
  paths?: { folder: string; table: Json };
}

const SCRIPT_EXTENSIONS = ['.js', '.jsx', '.mjs', '.cjs'];
const TYPED_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts'];
const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out|esm|cjs)(\/(esm|cjs|es|types|src))?\//;
const MAX_EXTENDS = 8;

export function findNodeModule(project: ProjectFiles, fromPath: string, written: string): ModuleLocation | undefined {
  const specifier = written.replace(/\?.*/, '');
  const find = (path: string): string | undefined => fileAt(project, path, /\.[cm]?tsx?$/.test(fromPath));
  if (isBuiltin(specifier)) return undefined;
  for (const candidate of candidates(project, fromPath, specifier)) {
    const inside = project.derived(packages).find(({ folder }) => folder === candidate);
    const file = [...(inside ? entryPaths(inside, '.') : []), candidate].map(find).find(Boolean);
    if (file) return { file };
  }
  return undefined;
}

/** A file is named by itself, by its folder if it is the index, and by a package whose manifest may point at it. */
export function nodeModulesAt(project: ProjectFiles, path: string): string[] {
  const packageFolders = foldersAbove(path).filter((folder) => project.has(joinPath(folder, 'package.json')));
  return [path, ...(/(^|\/)index\.[^/]+$/.test(path) ? [folderOf(path)] : []), ...packageFolders];
}

export function nodeModuleAliases(project: ProjectFiles): string[] {
  const settings = [...project.derived(settingsByFolder).values()];
  return [
    ...project
      .derived(packages)
      .flatMap(({ manifest }) => [
        String(manifest.name),
        ...Object.keys(asJson(manifest.exports)).map((subpath) => `${manifest.name}${subpath.slice(1)}`),
        ...Object.keys(asJson(manifest.imports)),
      ]),
    ...settings.flatMap(({ paths }) => Object.keys(paths?.table ?? {})),
  ];
}

function* candidates(project: ProjectFiles, fromPath: string, specifier: string): Generator<string> {
  if (/^\.\.?(\/|$)/.test(specifier)) return yield joinPath(folderOf(fromPath), specifier);
  const above = foldersAbove(fromPath);
  for (const folder of above) {
    const { baseUrl, paths } = project.derived(settingsByFolder).get(folder) ?? {};
    for (const target of paths ? mapped(paths.table, specifier) : [])
      yield joinPath(baseUrl ?? paths?.folder ?? '', target);
    if (baseUrl !== undefined) yield joinPath(baseUrl, specifier);
  }
  const all = project.derived(packages);
  if (specifier.startsWith('#')) {
    const own = above.map((folder) => all.find((found) => found.folder === folder)).find(Boolean);
    if (own) yield* withSources(own.folder, mapped(asJson(own.manifest.imports), specifier));
    return;
  }
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const named = all.filter(({ manifest }) => manifest.name === name);
  const found = nearest(fromPath, named, ({ folder }) => `${folder}/`);
  if (found) yield* entryPaths(found, `.${specifier.slice(name.length)}`);
}

function entryPaths({ folder, manifest }: Package, subpath: string): string[] {
  const exports = asJson(manifest.exports);
  const table = Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': manifest.exports };
  const fields = subpath === '.' ? strings([manifest.source, manifest.module, manifest.main]) : [];
  return withSources(folder, [...mapped(table, subpath), ...fields, subpath, `src/${subpath}`]);
}

/** Manifests name built files, which are seldom in the repository. Their sources come first, declarations last. */
function withSources(folder: string, targets: string[]): string[] {
  const sources = targets.map((target) => target.replace(BUILD_FOLDER, 'src/').replace(/\.d\.[cm]?ts$/, ''));
  return [...sources, ...targets].map((target) => joinPath(folder, target));
}

/** The targets of a table whose keys may hold one `*`. The longest matching key wins. */
function mapped(table: Json, specifier: string): string[] {
  if (Object.hasOwn(table, specifier)) return strings(table[specifier]);
  for (const key of Object.keys(table).sort((a, b) => b.length - a.length)) {
    const [prefix, suffix] = key.split('*');
    if (suffix === undefined || !specifier.startsWith(prefix) || !specifier.endsWith(suffix)) continue;
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return strings(table[key]).map((target) => target.split('*').join(middle));
  }
  return [];
}

function fileAt(project: ProjectFiles, path: string, isTyped: boolean): string | undefined {
  const extensions = isTyped
    ? [...TYPED_EXTENSIONS, '.d.ts', ...SCRIPT_EXTENSIONS]
    : [...SCRIPT_EXTENSIONS, ...TYPED_EXTENSIONS, '.d.ts'];
  const stem = path.replace(/\.[cm]?jsx?$/, '');
  const guesses = [stem, joinPath(path, 'index')].flatMap((base) => extensions.map((extension) => base + extension));
  return (isTyped ? [...guesses, path] : [path, ...guesses]).find((guess) => project.has(guess));
}

function packages(project: ProjectFiles): Package[] {
  return project.named('package.json').map((path) => ({ folder: folderOf(path), manifest: readJson(project, path) }));
}

function settingsByFolder(project: ProjectFiles): Map<string, PathSettings> {
  const configs = ['jsconfig.json', 'tsconfig.json'].flatMap((name) => project.named(name));
  return new Map(configs.map((path) => [folderOf(path), settingsOf(project, path, 0)]));
}

function settingsOf(project: ProjectFiles, path: string, depth: number): PathSettings {
  const config = readJson(project, path);
  const folder = folderOf(path);
  // A config that only lists other projects keeps its paths in them.
  const others = depth < MAX_EXTENDS ? strings([depth ? [] : config.references, config.extends]) : [];
  const settings: PathSettings = {};
  for (const other of others) {
    const base = joinPath(folder, other);
    const file = [base, `${base}.json`].find((candidate) => project.has(candidate));
    if (file) Object.assign(settings, settingsOf(project, file, depth + 1));
  }
  const { baseUrl, paths } = asJson(config.compilerOptions);
  if (typeof baseUrl === 'string') settings.baseUrl = joinPath(folder, baseUrl);
  if (paths) settings.paths = { folder, table: asJson(paths) };
  return settings;
}

function readJson(project: ProjectFiles, path: string): Json {
  return asJson(parse(project.read(path) ?? ''));
}

function asJson(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

/** Every string inside a value, whatever the conditions that it stands under. */
function strings(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(asJson(value)).flatMap(strings);
}
