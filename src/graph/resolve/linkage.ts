import { memoized } from '../../support/collections.ts';
import { foldersAbove } from '../languages/paths.ts';
import { isOtherPlatformPath, otherPlatformSpans } from '../languages/platforms.ts';
import { type Binding, type FileModel, type Scope, type Site, symbolOf, textOf } from '../model/model.ts';
import { remember } from './memo.ts';
import { moduleValue } from './modules.ts';
import { packageAt } from './values.ts';

const HEADER = /\.(h\w*|h\+\+|inl|[it]pp)$/i;
const MAX_INCLUDED = 1000;

const namespacesInMacros = memoized((file: FileModel) =>
  file.symbols.flatMap(({ signature, span }) =>
    /^#.*(NAMESPACE|BEGIN)/.test(signature) ? (/\bnamespace (?!std\b)(\w+)/.exec(textOf(file, span))?.[1] ?? []) : [],
  ),
);
const otherSpansOf = memoized(({ source }: FileModel) => otherPlatformSpans(source.text));

/** Of the symbols with one name, those that C or C++ code can mean: the ones that its file includes. */
export function inReachOf(from: FileModel, candidates: Binding[]): Binding[] {
  if (candidates.length === 0) return candidates;
  const included = includedBy(from);
  const declared = candidates.filter(({ scope }) => included.has(scope.file.path));
  // A header may rely on what its includer has included.
  if (declared.length > 0 || !HEADER.test(from.path)) return declared;
  return candidates.filter(({ scope }) => HEADER.test(scope.file.path));
}

/**
 * What a call leads to, given the declaration that its name finds: the definitions, if that is a prototype, and those
 * for the caller's platform first. None if the name is declared only for another platform.
 */
export function linkedTargets({ scope: { file }, at }: Site, declared: Binding): Binding[] {
  const isUsual = ({ scope, start }: Binding): boolean => isForUsualPlatform(scope.file, start);
  const isAnyPlatform = !isForUsualPlatform(file, at);
  const twins = (): Binding[] =>
    inReachOf(file, file.workspace.declarations(file, symbolOf(declared)?.qualifiedName ?? ''));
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
  return isDefinition && !/^[^(]*\bstatic\b/.test(signature);
}

function parameterTypes({ file, parameters }: Scope): string {
  return parameters.map(({ type }) => type && textOf(file, type).replace(/\w*::|\s/g, '')).join();
}

/** A qualifier without the namespace that a macro opens, as `BEGIN_NAMESPACE` does: symbols are not known to be in it. */
export function withoutHiddenNamespace(from: FileModel, qualifier: string): string {
  const hidden = remember(from, 'hidden namespaces', () =>
    [...includedBy(from)].flatMap((path) => namespacesInMacros(from.workspace.model(path) as FileModel)),
  );
  const [first, ...rest] = qualifier.split('.');
  return hidden?.includes(first) ? rest.join('.') : qualifier;
}

function includedBy(file: FileModel): Set<string> {
  const paths = remember(file, 'included', () => {
    const seen = new Set([file.path]);
    for (const path of seen) {
      const includer = file.workspace.model(path);
      for (const { module, variant } of includer?.imports ?? []) {
        const header =
          variant === '' && seen.size < MAX_INCLUDED ? moduleValue(includer as FileModel, module) : undefined;
        if (header?.kind === 'module') seen.add(header.path);
      }
    }
    return seen;
  });
  return paths ?? new Set();
}
