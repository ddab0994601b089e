import { type ModuleLocation, type ProjectFiles, type Rules, words } from '../rules.ts';
import { folderOf, foldersAbove, joinPath, nearest } from './paths.ts';

// A file named like one of these is reached as `package.name`, never by the bare name.
const STANDARD_LIBRARY = new Set(
  words(`abc argparse array ast asyncio atexit base64 bisect builtins calendar cmd code codecs collections concurrent
    configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib dis email enum errno
    fnmatch fractions functools gc getpass gettext glob gzip hashlib heapq hmac html http importlib inspect io
    ipaddress itertools json keyword locale logging math mimetypes multiprocessing numbers operator os pathlib pickle
    pkgutil platform pprint profile queue random re sched secrets select selectors shlex shutil signal site socket
    sqlite3 ssl stat statistics string struct subprocess sys tarfile tempfile textwrap threading time timeit token
    tokenize trace traceback types typing unicodedata unittest urllib uuid warnings weakref xml zipfile zlib`),
);

function moduleAt(project: ProjectFiles, path: string): ModuleLocation | undefined {
  const files = [joinPath(path, '__init__.py'), `${path}.py`, joinPath(path, '__init__.pyi'), `${path}.pyi`];
  const file = files.find((candidate) => project.has(candidate));
  return file ? { file } : undefined;
}

function moduleOrFolder(project: ProjectFiles, path: string): ModuleLocation | undefined {
  return moduleAt(project, path) ?? (project.hasFolder(path) ? { file: path } : undefined);
}

function withoutExtension(path: string): string {
  return path.replace(/((^|\/)__init__)?\.pyi?$/, '');
}

function topLevelPackages(project: ProjectFiles): string[] {
  const packages = project.named('__init__.py').map(folderOf);
  return packages.filter((folder) => !project.has(joinPath(folderOf(folder), '__init__.py')));
}

function findModule(project: ProjectFiles, fromPath: string, specifier: string): ModuleLocation | undefined {
  const dots = specifier.search(/[^.]|$/);
  const segments = specifier.slice(dots).split('.');
  const above = foldersAbove(fromPath);
  if (dots) return dots > above.length ? undefined : moduleOrFolder(project, joinPath(above[dots - 1], ...segments));
  const [first] = segments;
  if (STANDARD_LIBRARY.has(first)) return undefined;
  const roots = [...above.filter((folder) => !project.has(joinPath(folder, '__init__.py'))), '', 'src', 'lib'];
  const elsewhere = project.derived(topLevelPackages).filter((folder) => `/${folder}`.endsWith(`/${first}`));
  const root =
    roots.find((folder) => moduleAt(project, joinPath(folder, first))) ??
    nearest(fromPath, elsewhere.map(folderOf), (folder) => `${folder}/`) ??
    roots.find((folder) => moduleAt(project, joinPath(folder, ...segments))) ??
    // A folder with no `__init__.py` loses to an installed package, so it counts only near the root.
    ['', 'src'].find((folder) => project.hasFolder(joinPath(folder, ...segments)));
  return root === undefined ? undefined : moduleOrFolder(project, joinPath(root, ...segments));
}

export const python: Partial<Rules> = {
  findModule,
  submodule(project, path, name) {
    const folder = project.has(path) ? /^(.*?)\/?\b__init__\.pyi?$/.exec(path)?.[1] : path;
    return folder === undefined ? undefined : moduleOrFolder(project, joinPath(folder, name));
  },
  modulesAt: (_, path) => [withoutExtension(path)],
  packagesAround(path) {
    const folder = folderOf(withoutExtension(path));
    return [folder, joinPath(folder, '__init__.py'), joinPath(folder, '__init__.pyi')];
  },
  importedAs: (specifier) => [specifier.split('.')[0], specifier.split('.')[0]],
  unboundNames: 'external',
  self: [],
  firstParameter(name, header) {
    if (header.includes('@staticmethod')) return undefined;
    return name === 'cls' || header.includes('@classmethod') ? 'class' : 'instance';
  },
  assignmentDeclares: true,
  getter: /^\s*@[\w.]*(property|\.setter|\.deleter)\b/m,
  constructors: ['__init__', '__new__'],
  indexer: '__getitem__',
  transparent: words('Optional Final ClassVar Annotated Required NotRequired'),
  elementMembers: words('get pop popleft setdefault'),
  containerMembers: words('copy values'),
  typeFunctions: ['cast'],
  identityFunctions: words('copy deepcopy list tuple set sorted reversed iter replace'),
  quotedTypes: true,
  squareGenerics: true,
  lineComment: '#',
  providers: {
    marker: /^\s*@[\w.]*fixture\b/m,
    files: (project, fromPath) =>
      foldersAbove(fromPath)
        .map((folder) => joinPath(folder, 'conftest.py'))
        .filter((path) => project.has(path)),
  },
};
