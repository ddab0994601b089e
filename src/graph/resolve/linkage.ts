import { termOf } from '../../index/words.ts';
import { TYPE_KINDS } from '../../languages/facts.ts';
import { importKey } from '../../languages/references.ts';
import { memoized, once } from '../../support/collections.ts';
import { foldersAbove } from '../languages/paths.ts';
import { isOtherPlatformPath, otherPlatformSpans } from '../languages/platforms.ts';
import { type Binding, type FileModel, type Scope, type Site, symbolOf, textOf } from '../model/model.ts';
import { remember } from './memo.ts';
import { packageAt } from './values.ts';

const HEADER = /\.(h\w*|h\+\+|inl|[it]pp)$/i;

const STATIC = /^[^(]*\bstatic\b/;

const namespacesInMacros = memoized((file: FileModel) =>
  file.symbols.flatMap(({ signature, span }) =>
    /^#.*(NAMESPACE|BEGIN)/.test(signature) ? (/\bnamespace (?!std\b)(\w+)/.exec(textOf(file, span))?.[1] ?? []) : [],
  ),
);
const otherSpansOf = memoized(({ source }: FileModel) => otherPlatformSpans(source.text));

/** Of the symbols with one name, those that C or C++ code can mean: the ones that its file includes. */
export function declaredInReach(from: FileModel, name: string): Binding[] {
  const included = once(() => includedBy(from));
  const declared = from.workspace.declarations(from, name, ({ path }) => included().has(path));
  // A header may rely on what its includer has included.
  if (declared.length > 0 || !HEADER.test(from.path)) return declared;
  return from.workspace.declarations(from, name, ({ path }) => HEADER.test(path));
}

/** Whether a symbol is a type, a macro or static, in a file that is no header and that nothing includes. */
export function isUnlinked(binding: Binding): boolean {
  const { rules, path, workspace } = binding.scope.file;
  const symbol = symbolOf(binding);
  if (!rules.linksDefinitions || HEADER.test(path) || !symbol || symbol.qualifiedName !== symbol.name) return false;
  if (symbol.kind !== 'macro' && !TYPE_KINDS.has(symbol.kind) && !STATIC.test(symbol.signature)) return false;
  // An import's key is the file's stem if it names a folder, and else the extension.
  const keys = [importKey(`/${path}`), importKey(path.slice(path.lastIndexOf('.')))];
  const importers = keys.flatMap((key) => workspace.snapshot.filesWith(key));
  return !importers.some((file) => workspace.includes.direct(file.path).includes(path));
}

/**
 * What a call leads to, given the declaration that its name finds: the definitions, if that is a prototype, and those
 * for the caller's platform first. None if the name is declared only for another platform.
 */
export function linkedTargets({ scope: { file }, at }: Site, declared: Binding): Binding[] {
  const isUsual = ({ scope, start }: Binding): boolean => isForUsualPlatform(scope.file, start);
  const isAnyPlatform = !isForUsualPlatform(file, at);
  const twins = (): Binding[] => declaredInReach(file, symbolOf(declared)?.qualifiedName ?? '');
  const fitting = isAnyPlatform || isUsual(declared) ? declared : twins().find(isUsual);
  if (!fitting) return isOtherPlatformPath(declared.scope.file.path) && declared.scope.file !== file ? [declared] : [];
  const definitions = definitionsOf(fitting, file);
  if (definitions.length === 0) return [fitting];
  return isAnyPlatform ? definitions : definitions.sort((a, b) => +isUsual(b) - +isUsual(a));
}

function isForUsualPlatform(file: FileModel, at: number): boolean {
  return !isOtherPlatformPath(file.path) && !otherSpansOf(file).some(([start, end]) => start <= at && at < end);
}

/** The definitions of a prototype that lie nearest to `from`. There are several where each platform has its own. */
export function definitionsOf(prototype: Binding, from: FileModel): Binding[] {
  const { body, scope, start } = prototype;
  const symbol = symbolOf(prototype);
  if (body?.kind !== 'function' || !symbol || symbol.bodyStart !== undefined || symbol.kind === 'macro') return [];
  const namespace = packageAt(scope.file, start);
  const named = from.workspace.declarations(from, symbol.qualifiedName).filter((each) => {
    const around = packageAt(each.scope.file, each.start);
    const isInNamespace = !around || `${namespace}.`.startsWith(`${around}.`);
    const isLinked = isExported(each) || (each.scope.file === scope.file && symbolOf(each)?.bodyStart !== undefined);
    return isLinked && isInNamespace && each.body?.kind === 'function';
  });
  const exact = named.filter((each) => parameterTypes(each.body as Scope) === parameterTypes(body));
  const mayOverload = scope.file.rules.overloads;
  const fitting = mayOverload && (exact.length > 0 || named.length > 1) ? exact : named;
  const own = fitting.filter((each) => each.scope.file === from);
  if (own.length > 0) return own;
  for (const folder of foldersAbove(from.path)) {
    const inside = fitting.filter((each) => !folder || each.scope.file.path.startsWith(`${folder}/`));
    if (inside.length > 0) return inside;
  }
  return [];
}

function isExported(binding: Binding): boolean {
  const { kind, bodyStart, signature = '' } = symbolOf(binding) ?? {};
  const isDefinition = binding.body?.kind === 'function' && kind !== 'macro' && bodyStart !== undefined;
  return isDefinition && !STATIC.test(signature);
}

function parameterTypes({ file, parameters }: Scope): string {
  return parameters.map(({ type }) => type && textOf(file, type).replace(/\w*::|\s/g, '')).join();
}

/** A qualifier without the namespace that a macro opens, as `BEGIN_NAMESPACE` does: symbols are not known to be in it. */
export function withoutHiddenNamespace(from: FileModel, qualifier: string): string {
  const { workspace } = from;
  const hidden = remember(from, 'hidden namespaces', () => {
    const included = includedBy(from);
    return [...workspace.holders(from, termOf('namespace'))]
      .filter(({ path }) => included.has(path))
      .flatMap(({ path }) => namespacesInMacros(workspace.model(path) as FileModel));
  });
  const [first, ...rest] = qualifier.split('.');
  return hidden?.includes(first) ? rest.join('.') : qualifier;
}

function includedBy(file: FileModel): Set<string> {
  return remember(file, 'included', () => file.workspace.includes.reach(file.path)) ?? new Set();
}
