import { IS_LOCAL } from '../index/segment.ts';
import type { Snapshot } from '../index/snapshot.ts';
import type { Content } from '../index/store.ts';
import { SYMBOL_KINDS, type SymbolKind, unqualified } from '../languages/facts.ts';
import { memoized } from '../support/collections.ts';
import { escapeRegExp } from '../support/text.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import { pathsOf } from './ranking/paths.ts';

// By content, so that an edit costs only the names of its own file.
const namesByContent = new WeakMap<Content, string>();

/** The lower-case names of each file's symbols, one a line. */
const namesByFile = memoized((snapshot: Snapshot) =>
  snapshot.files.map(({ content, firstUnit }) => {
    const names =
      namesByContent.get(content) ??
      Array.from({ length: content.symbolCount }, (_, index) => snapshot.nameOf(firstUnit + index))
        .join('\n')
        .toLowerCase();
    namesByContent.set(content, names);
    return names;
  }),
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
  const holdsLiteral = new RegExp(escapeRegExp(literal));
  const isQualified = wanted.includes('.');
  const { isSource } = pathsOf(snapshot);
  // Each is its order and its unit in one number, which sorts natively.
  const found: number[] = [];
  namesByFile(snapshot).forEach((names, id) => {
    const { path, firstUnit } = snapshot.files[id];
    if (!names || !holdsLiteral.test(names) || (filter && !filter(path))) return;
    names.split('\n').forEach((qualified, index) => {
      const unit = firstUnit + index;
      if ((kind && snapshot.columns.kind[unit] !== kindNumber) || !qualified.includes(literal)) return;
      const name = isQualified ? qualified : unqualified(qualified);
      if (!(isGlob ? fitsGlob(name, wanted) : name.includes(wanted))) return;
      const isWhole = name === wanted || name.endsWith(`.${wanted}`);
      const closeness = isWhole ? +!snapshot.nameOf(unit).endsWith(written) : name.startsWith(wanted) ? 2 : 3;
      const remoteness = 2 * (1 - isSource[id]) + +!!(snapshot.columns.flags[unit] & IS_LOCAL);
      found.push(((closeness * 4 + remoteness) * 1000 + (isGlob ? 0 : name.length)) * snapshot.unitCount + unit);
    });
  });
  return Array.from(new Float64Array(found).sort(), (entry) => entry % snapshot.unitCount);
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
