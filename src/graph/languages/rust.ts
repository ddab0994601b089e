import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { type ModuleLocation, type ProjectFiles, type Rules, words } from '../rules.ts';
import { folderOf, foldersAbove, joinPath, nearest } from './paths.ts';

interface Crate {
  name: string;
  /** The library's root file. */
  root: string;
}

const PROGRAM_FOLDER = /(^|\/)(tests|examples|benches|src\/bin)$/;

function parseManifest(text: string): Record<string, Record<string, unknown> | undefined> {
  try {
    return parse(text) as Record<string, Record<string, unknown>>;
  } catch {
    // A manifest that is being edited names no crate.
    return {};
  }
}

function crates(project: ProjectFiles): Crate[] {
  return project.named('Cargo.toml').flatMap((path) => {
    const { lib, package: about } = parseManifest(project.read(path) ?? '');
    const name = lib?.name ?? about?.name;
    const root = joinPath(folderOf(path), String(lib?.path ?? 'src/lib.rs'));
    return typeof name === 'string' && project.has(root) ? [{ name: name.replaceAll('-', '_'), root }] : [];
  });
}

function isCrateRoot(project: ProjectFiles, path: string): boolean {
  const folder = folderOf(path);
  if (/(^|\/)(lib|main)\.rs$/.test(path) || project.derived(crates).some(({ root }) => root === path)) return true;
  const isProgram = PROGRAM_FOLDER.test(folder) || posix.basename(path) === 'build.rs';
  return isProgram && project.has(joinPath(folder.replace(PROGRAM_FOLDER, ''), 'Cargo.toml'));
}

function childOf(project: ProjectFiles, path: string, name: string): string | undefined {
  const ownsFolder = posix.basename(path) === 'mod.rs' || isCrateRoot(project, path);
  const folder = ownsFolder ? folderOf(path) : path.slice(0, -'.rs'.length);
  return [`${name}.rs`, `${name}/mod.rs`]
    .map((tail) => joinPath(folder, tail))
    .find((child) => child !== path && project.has(child) && !/\/(lib|main)\.rs$/.test(`/${child}`));
}

function parentOf(project: ProjectFiles, path: string): string | undefined {
  if (isCrateRoot(project, path)) return undefined;
  const folder = foldersAbove(path)[posix.basename(path) === 'mod.rs' ? 1 : 0] ?? '';
  const roots = project.derived(crates).flatMap(({ root }) => (folderOf(root) === folder ? [root] : []));
  const inside = ['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(folder, name));
  return [...roots, ...inside, `${folder}.rs`].find((parent) => parent !== path && project.has(parent));
}

function rootOf(project: ProjectFiles, path: string): string {
  const parent = parentOf(project, path);
  return parent ? rootOf(project, parent) : path;
}

function findModule(project: ProjectFiles, fromPath: string, specifier: string): ModuleLocation | undefined {
  let file: string | undefined = fromPath;
  for (const [index, name] of specifier.split('::').entries()) {
    if (name === 'crate') file = rootOf(project, file);
    else if (name === 'super') file = parentOf(project, file);
    else if (name !== 'self') {
      const libraries = index === 0 ? project.derived(crates).filter((crate) => crate.name === name) : [];
      file = childOf(project, file, name) ?? nearest(fromPath, libraries, ({ root }) => root)?.root;
    }
    if (!file) return undefined;
  }
  return { file };
}

export const rust: Partial<Rules> = {
  findModule,
  submodule: (project, path, name) => (name === 'super' ? findModule(project, path, name) : undefined),
  moduleAliases: (project) => ['crate', 'super', ...project.derived(crates).map(({ name }) => name)],
  modulePaths: true,
  enumPath: /(^|::)[A-Z]\w*$/,
  unboundNames: 'external',
  self: ['self'],
  parent: [],
  openTypes: true,
  extendsOutside: 'traits',
  overloads: true,
  looseArguments: true,
  unwraps: true,
  literals: { string: 'str', character: 'char', boolean: 'bool' },
  transparent: words('Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop'),
  elementMembers: words(`unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut get_or_insert_with
    into_inner`),
  containerMembers: words(`iter iter_mut into_iter drain values values_mut get get_mut first last pop pop_front pop_back
    next take lock read write upgrade ok ok_or ok_or_else map_err cloned copied rev filter find`),
  sameTypeMembers: words('clone to_owned as_ref as_mut as_deref as_deref_mut default'),
  wrappers: words('Some Ok Box.new Box.pin Rc.new Arc.new Pin.new Mutex.new RwLock.new RefCell.new Arc.clone Rc.clone'),
};
