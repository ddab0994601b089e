import { foldersAbove } from '../languages/paths.ts';
import { type Binding, type FileModel, type Scope, symbolOf, textOf } from '../model/model.ts';
import { remember } from './memo.ts';
import { moduleValue } from './modules.ts';
import { packageAt } from './values.ts';

const HEADER = /\.(h\w*|h\+\+|inl|[it]pp)$/i;
const MAX_INCLUDED = 1000;

/** Of the symbols with one name, those that a C or C++ file can mean: the ones it includes, else the exported ones. */
export function inReachOf(from: FileModel, candidates: Binding[]): Binding[] {
  if (candidates.length === 0) return candidates;
  const included = includedBy(from);
  const declared = candidates.filter(({ scope }) => included.has(scope.file.path));
  if (declared.length > 0) return declared;
  // A header may rely on what its includer has included.
  return candidates.filter((each) => isExported(each) || (HEADER.test(from.path) && HEADER.test(each.scope.file.path)));
}

/** The definitions of a prototype that lie nearest to `from`. There are several where each platform has its own. */
export function definitionsOf(prototype: Binding, from: FileModel): Binding[] {
  const { body, scope, start } = prototype;
  const symbol = symbolOf(prototype);
  if (body?.kind !== 'function' || !symbol || symbol.bodyStart !== undefined || symbol.kind === 'macro') return [];
  const namespace = packageAt(scope.file, start);
  const named = from.workspace.declarations(from, symbol.qualifiedName).filter((each) => {
    const isInNamespace = `${namespace}.`.startsWith(packageAt(each.scope.file, each.start));
    const isLinked = isExported(each) || (each.scope.file === scope.file && symbolOf(each)?.bodyStart !== undefined);
    return isLinked && isInNamespace && each.body?.parameters.length !== undefined;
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
