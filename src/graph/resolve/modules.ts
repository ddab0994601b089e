import { termOf } from '../../index/words.ts';
import { GLOBAL_IMPORT_KEY, type ImportFact, lastSegment, WHOLE_IMPORT_KEY } from '../../languages/references.ts';
import { folderOf, nearest } from '../languages/paths.ts';
import { type Binding, type FileModel, symbolOf } from '../model/model.ts';
import type { ModuleLocation } from '../rules.ts';
import { valueOfBinding } from './bindings.ts';
import { walkedPath } from './library.ts';
import { declaredInReach } from './linkage.ts';
import { memberOf } from './members.ts';
import { remember } from './memo.ts';
import { choose, lookUp } from './names.ts';
import { external, packageAt, type Reference, unionOf, type Value, valueReference, type Wanted } from './values.ts';

// A name of this shape is indexed as one term.
const WHOLE_WORD = /^_*[a-z]\w{0,62}[a-z\d]_*$/i;

export function moduleValue(from: FileModel, specifier: string): Value {
  const { rules, path, workspace } = from;
  const location = workspace.fromFiles(from, specifier, (project) => rules.findModule(project, path, specifier));
  if (location) return valueAt(from, location);
  const walked = rules.modulePaths && walkedPath(from, specifier);
  if (walked) return walked;
  return { ...external(lastSegment(specifier) || specifier), origin: { module: specifier, members: [] } };
}

function valueAt(from: FileModel, location: ModuleLocation): Value {
  return 'file' in location
    ? { kind: 'module', path: location.file, from }
    : { kind: 'package', name: location.package, from };
}

/** The specifier of the module that an import reads from, and the member that it takes, if any. */
export function importedPath(
  { variant, module, name, alias }: ImportFact,
  { rules }: Pick<FileModel, 'rules'>,
): [string, string?] {
  if (variant === 'default') return [module, 'default'];
  if (variant !== 'name') return [(variant === 'module' && !alias && rules.importedAs?.(module)[1]) || module];
  if (name !== undefined) return [module, name];
  const member = lastSegment(module);
  return [module.slice(0, -member.length).replace(/(::|[./\\])$/, ''), member];
}

/** What an import binds. */
export function importedReference(binding: Binding, wanted: Wanted): Reference | undefined {
  const { file } = binding.scope;
  const imported = binding.imported as ImportFact;
  return remember(file, `${wanted} ${binding.name} ${binding.start}`, () => {
    const [specifier, member] = importedPath(imported, file);
    if (member === undefined) return valueReference(moduleValue(file, specifier), 'import');
    if (!imported.module) return lookUp(member, Number.MAX_SAFE_INTEGER, file.top, wanted);
    const module = moduleValue(file, specifier);
    const found = memberOf(module, member, wanted, file);
    if (found) return { ...found, reason: 'import' as const };
    if (member === 'default') return valueReference(module, 'import');
    // Where the last segment was taken for a member, it may be a module itself.
    return imported.name ? undefined : valueReference(moduleValue(file, imported.module), 'import');
  });
}

export function moduleMember(path: string, name: string, wanted: Wanted, from: FileModel): Reference | undefined {
  const file = from.workspace.model(path);
  // A package that imports its own submodule would otherwise find that very import.
  const own = file === from || (file && isNeverDefined(name, file, from)) ? submoduleOf(path, name, from) : undefined;
  const found = own ?? (file && remember(file, `member ${wanted} ${name}`, () => exported(file, name, wanted)));
  return found ?? submoduleOf(path, name, from);
}

/** Only a definition hides a submodule of its name, so the modules that a package passes on need not be searched. */
function isNeverDefined(name: string, { rules, top, workspace }: FileModel, from: FileModel): boolean {
  return !!rules.submodule && !top.names?.has(name) && !workspace.unitsNamed(from, name).has(name);
}

function submoduleOf(path: string, name: string, from: FileModel): Reference | undefined {
  const { workspace, rules } = from;
  const location = workspace.fromFiles(from, `${path}\n${name}`, (project) => rules.submodule?.(project, path, name));
  return location && valueReference(valueAt(from, location), 'import');
}

function exported(file: FileModel, name: string, wanted: Wanted): Reference | undefined {
  const explicit = file.exports.get(name);
  if (explicit) return { bindings: choose(explicit, wanted), reason: 'import' };
  const whole = file.exports.get('');
  const inWhole = whole && memberOf(wholeModule(file), name, wanted, file);
  if (inWhole?.bindings.length) return { ...inWhole, reason: 'import' };
  // Where exports are explicit, a name that the file only imports gives way to one that it passes on.
  const group = file.top.names?.get(name);
  const isHidden = file.rules.exportObject && group?.[0].kind === 'import';
  const passedOn = !group || isHidden ? throughWildcards(file, file.imports, name, wanted) : undefined;
  const bindings = group ?? (name === 'default' ? whole : undefined);
  return passedOn ?? (bindings && { bindings: choose(bindings, wanted), reason: 'import' }) ?? inWhole;
}

/** What `module.exports` was set to. */
export function wholeModule(file: FileModel): Value | undefined {
  return unionOf(file.exports.get('')?.map(valueOfBinding) ?? []);
}

export function packageMember(
  from: FileModel,
  packageName: string,
  name: string,
  wanted: Wanted,
): Reference | undefined {
  const byFolder = from.rules.packages === 'folder';
  const { workspace, rules } = from;
  const named = rules.linksDefinitions
    ? declaredInReach(from, name)
    : workspace.declarations(from, name, workspace.mayBeIn(from, packageName));
  const found = named
    .filter(
      (binding) => !symbolOf(binding)?.isLocal && binding.scope.kind !== 'class' && binding.scope.kind !== 'object',
    )
    .filter(({ scope, start }) => byFolder || packageAt(scope.file, start) === packageName);
  // A folder can hold a package and its tests, and a repository two copies of a package.
  const closest = nearest(from.path, found, ({ scope }) => scope.file.path);
  const rank = ({ scope: { file }, start }: Binding): number =>
    byFolder ? +(packageAt(file, start) !== from.packages[0]?.name) : +(file !== closest?.scope.file);
  const arity = ({ body }: Binding): number => body?.generics.length ?? 0;
  const bindings = choose(
    found.sort((a, b) => arity(a) - arity(b) || rank(a) - rank(b)),
    wanted,
  );
  return bindings.length ? { bindings, reason: 'package' } : undefined;
}

/** A name that no scope of the file declares: one of its package, or of a module that it imports whole. */
export function outerName(file: FileModel, at: number, name: string, wanted: Wanted): Reference | undefined {
  const own = packageAt(file, at);
  return remember(file, `outer ${wanted} ${own} ${name}`, () => {
    for (const packageName of visiblePackages(file, own)) {
      const found = packageMember(file, packageName, name, wanted);
      if (found) return found;
    }
    return throughWildcards(file, wildcardsOf(file), name, wanted);
  });
}

export function visiblePackages({ rules, path }: FileModel, own: string): string[] {
  if (rules.packages !== 'declared') return rules.packages === 'folder' ? [folderOf(path)] : [];
  const segments = own ? own.split('.') : [];
  if (!rules.nestedPackages) return [own];
  return [...segments.map((_, index) => segments.slice(0, segments.length - index).join('.')), ''];
}

/** The imports that bring every name of a module into a file. */
export function wildcardsOf(file: FileModel): ImportFact[] {
  const others = file.rules.nestedPackages ? file.workspace.filesWith(file, GLOBAL_IMPORT_KEY) : [];
  const global = others.flatMap(({ imports }) => imports.filter(({ variant }) => variant === 'global'));
  return [...file.imports.filter(({ variant, isExport }) => variant === 'all' && !isExport), ...global];
}

function throughWildcards(file: FileModel, imports: ImportFact[], name: string, wanted: Wanted): Reference | undefined {
  for (const { variant, module } of imports) {
    if (variant !== 'all' && variant !== 'global') continue;
    // An enum brings its variants alone. Looking further would lead in circles, through much of a large crate.
    const isEnum = file.rules.enumPath?.test(module);
    if (isEnum && wanted === 'type') continue;
    const source = moduleValue(file, module);
    if (isEnum && source.kind === 'class' && !source.scope.names?.has(name)) continue;
    const found =
      source.kind === 'module' && cannotExport(source.path, name, file)
        ? submoduleOf(source.path, name, file)
        : memberOf(source, name, wanted, file);
    if (found?.bindings.length || found?.value?.kind === 'module') return { ...found, reason: 'import' };
  }
  return undefined;
}

/** A package can pass on hundreds of modules whole. The index tells which of them need not be read for a name. */
function cannotExport(path: string, name: string, from: FileModel): boolean {
  const { workspace } = from;
  const file = workspace.snapshot.fileAt(path);
  if (!file || !WHOLE_WORD.test(name)) return false;
  return [termOf(name), WHOLE_IMPORT_KEY].every((key) => !workspace.holders(from, key).has(file));
}

/** The type that a package name spells, as in an import of a nested or static member. */
export function typeSpelledBy(from: FileModel, dotted: string): Value | undefined {
  if (from.rules.packages !== 'declared' || !dotted) return undefined;
  return remember(from, `spelled ${dotted}`, () => {
    const whole = from.rules.spelledInFull && from.workspace.declarations(from, dotted)[0]?.body;
    if (whole && whole.kind === 'class') return { kind: 'class', scope: whole } as const;
    const dot = dotted.lastIndexOf('.');
    const [outer, name] = [dotted.slice(0, Math.max(0, dot)), dotted.slice(dot + 1)];
    const holder = typeSpelledBy(from, outer);
    const found = holder ? memberOf(holder, name, 'type', from) : packageMember(from, outer, name, 'type');
    const scope = found?.bindings[0]?.body;
    return scope?.kind === 'class' ? ({ kind: 'class', scope } as const) : undefined;
  });
}
