import { IS_LOCAL, SECTION_KIND } from '../index/segment.ts';
import type { Snapshot } from '../index/snapshot.ts';
import { SYMBOL_KINDS, type SymbolKind, unqualified } from '../languages/facts.ts';
import { memoized } from '../support/collections.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { roleOf } from './file-roles.ts';

const lowerCaseNames = memoized((snapshot: Snapshot) =>
  Array.from({ length: snapshot.unitCount }, (_, unit) => snapshot.nameOf(unit).toLowerCase()),
);

/**
 * Units whose name holds `pattern`, or fits it where it has `*` or `?`, in any letter case. A pattern with a dot is
 * matched against qualified names. The closest come first.
 */
export function findSymbols(
  snapshot: Snapshot,
  pattern: string,
  { kind, filter }: { kind?: SymbolKind; filter?: PathFilter },
): number[] {
  const written = pattern.trim().replaceAll('::', '.');
  const wanted = written.toLowerCase();
  const isGlob = /[*?]/.test(wanted);
  const literal = wanted.split(/[*?]/).reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
  const kindNumber = kind && SYMBOL_KINDS.indexOf(kind);
  const roleOfFile = memoized(({ path }: { path: string }) => roleOf(path));
  const found: { unit: number; order: number }[] = [];
  lowerCaseNames(snapshot).forEach((qualified, unit) => {
    const unitKind = snapshot.columns.kind[unit];
    if (!qualified.includes(literal) || unitKind === SECTION_KIND || (kind && unitKind !== kindNumber)) return;
    const name = wanted.includes('.') ? qualified : unqualified(qualified);
    const file = snapshot.fileOf(unit);
    if (!(isGlob ? fitsGlob(name, wanted) : name.includes(wanted)) || (filter && !filter(file.path))) return;
    const isWhole = name === wanted || name.endsWith(`.${wanted}`);
    const closeness = isWhole ? +!snapshot.nameOf(unit).endsWith(written) : name.startsWith(wanted) ? 2 : 3;
    const remoteness = 2 * +(roleOfFile(file) !== 'source') + +!!(snapshot.columns.flags[unit] & IS_LOCAL);
    found.push({ unit, order: (closeness * 4 + remoteness) * 1000 + (isGlob ? 0 : name.length) });
  });
  return found.sort((a, b) => a.order - b.order || a.unit - b.unit).map(({ unit }) => unit);
}

/** Greedy matching with one point of return, so no pattern takes more than quadratic time. */
function fitsGlob(name: string, glob: string): boolean {
  let [at, next, star, resumeAt] = [0, 0, -1, 0];
  while (at < name.length) {
    if (glob[next] === '*') [star, resumeAt] = [next++, at];
    else if (glob[next] === '?' || glob[next] === name[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [next, at] = [star + 1, ++resumeAt];
    else return false;
  }
  return /^\**$/.test(glob.slice(next));
}
