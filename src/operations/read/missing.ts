import { posix } from 'node:path';
import { linesOf } from '../../context/rows.ts';
import { filesAt } from '../../graph/lookup.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { closestSpellings } from '../../search/similar-names.ts';
import { groupBy } from '../../support/collections.ts';
import { PithError } from '../../support/error.ts';
import { clip } from '../../support/text.ts';
import { definitionsNamed, symbolAt } from '../graph/symbols.ts';
import { lineRange } from '../render.ts';

const PATHS_SUGGESTED = 5;

/** The one definition that `path:Class.method` names. Where only the name is at fault, the error says so. */
export function symbolAtPath(snapshot: Snapshot, written: string): { path: string; lines: string } | undefined {
  const units = /\.\w+::?[^:]/.test(written) ? definitionsNamed(snapshot, written) : [];
  if (units.length > 1) {
    const places = units.slice(0, PATHS_SUGGESTED).map((unit) => {
      const symbol = symbolAt(snapshot, unit);
      return `${snapshot.fileOf(unit).path}:${lineRange(symbol)} ${symbol.qualifiedName}`;
    });
    const message = `"${clip(written, 100)}" names ${units.length} symbols. Read one by its lines, such as:`;
    throw new PithError('ambiguous_symbol', `${message} ${places.join(', ')}.`);
  }
  if (units.length === 0) {
    const [, path, name] = /^(.+?\.\w+)::?([^\d:].*)$/.exec(written) ?? [];
    if (!path || !snapshot.fileAt(path)) return undefined;
    throw new PithError('not_found', `${path} has no symbol "${clip(name, 100)}". mode=map lists those it has.`);
  }
  const file = snapshot.fileOf(units[0]);
  return { path: file.path, lines: linesOf(snapshot.source(file), symbolAt(snapshot, units[0]).span).join('-') };
}

/** Adds the files whose paths end so, or else those with much the same name. */
export function withSuggestions(error: PithError, snapshot: Snapshot, written: string): PithError {
  const byName = groupBy(snapshot.files, ({ path }) => posix.basename(path));
  const endingSo = filesAt(snapshot, written);
  const files = endingSo.length
    ? endingSo
    : closestSpellings(posix.basename(written), byName.keys()).flatMap((name) => byName.get(name) ?? []);
  if (files.length === 0) return error;
  const more = files.length > PATHS_SUGGESTED ? `, and ${files.length - PATHS_SUGGESTED} more` : '';
  const paths = files.slice(0, PATHS_SUGGESTED).map(({ path }) => path);
  return new PithError(error.code, `${error.message} Similar paths: ${paths.join(', ')}${more}.`);
}
