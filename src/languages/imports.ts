import type { SymbolFact } from './facts.ts';
import type { Language } from './language.ts';
import type { ImportFact } from './references.ts';

const KEYWORDS = /^(?:use|import)\s+|\b(?:function|const)\s+|\/\/.*|\/\*[\s\S]*?\*\//g;
const PATH = /^(.*?)(?:(?<!\s)\s+(?:as|=>)\s+(\S+))?$/s;
const WILDCARD = /(?:::|\.)(?:\*|_|given)$/;
const OWN_MODULE = /::self$/;

/**
 * Turns what the queries captured into plain imports. The variants read here:
 *
 * - `import.tree`: a statement such as `use a::{b, c::{d as e, *}}`, which binds members.
 * - `import.modules`: the same, where each path is a module.
 * - `export.whole`, with `name`: the variable that is the module's value.
 */
export function plainImports(language: Language, captured: ImportFact[], symbols: SymbolFact[]): ImportFact[] {
  const { moduleNoise } = language;
  return captured.flatMap((fact): ImportFact[] => {
    const { variant, module, span } = fact;
    if (variant === 'whole') return [{ ...fact, variant: 'name', alias: '' }];
    if (variant !== 'tree' && variant !== 'modules') {
      return [moduleNoise ? { ...fact, module: module.replace(moduleNoise, '') } : fact];
    }
    return pathsOf(module.replace(KEYWORDS, '')).flatMap((written): ImportFact[] => {
      const [, whole, alias] = PATH.exec(written) as RegExpExecArray;
      const path = fromFileLevel(whole.replace(/^(::|\\)|\s/g, ''), span[0], symbols);
      if (path === 'self::*') return [];
      if (WILDCARD.test(path)) return [{ ...fact, variant: 'all', module: path.replace(WILDCARD, '') }];
      const isModule = variant === 'modules' || OWN_MODULE.test(path) || /^\w+$/.test(path);
      return [{ ...fact, variant: isModule ? 'module' : 'name', module: path.replace(OWN_MODULE, ''), alias }];
    });
  });
}

function pathsOf(tree: string): string[] {
  const paths: string[] = [];
  const prefixes = [''];
  for (const [, text, delimiter] of `${tree};`.matchAll(/([^{},;]*)([{},;])/g)) {
    const path = prefixes[prefixes.length - 1] + text.trim();
    if (delimiter === '{') prefixes.push(path);
    else if (text.trim()) paths.push(path);
    if (delimiter === '}' && prefixes.length > 1) prefixes.pop();
  }
  return paths;
}

/** Inside a module that is written in the file, the first `super` is the file itself. */
export function fromFileLevel(path: string, at: number, symbols: SymbolFact[]): string {
  if (!path.startsWith('super::')) return path;
  const depth = symbols.filter(({ kind, span }) => kind === 'module' && span[0] <= at && at < span[1]).length;
  const rest = path.replace(new RegExp(`^(super::){0,${depth}}`), '');
  return rest.startsWith('super::') ? rest : `self::${rest}`;
}
