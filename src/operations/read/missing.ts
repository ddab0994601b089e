import { posix } from 'node:path';
import { linesOf } from '../../context/rows.ts';
import { filesAt } from '../../graph/lookup.ts';
import type { Snapshot } from '../../index/snapshot.ts';
import { closestSpellings } from '../../search/similar-names.ts';
import { groupBy } from '../../support/collections.ts';
import { PithError } from '../../support/error.ts';
import { definitionsNamed, symbolAt } from '../graph/symbols.ts';

const PATHS_SUGGESTED = 5;

/** The one definition that `path:Class.method` names. */
export function symbolAtPath(snapshot: Snapshot, written: string): { path: string; lines: string } | undefined {
  const units = /\.\w+::?[^:]/.test(written) ? definitionsNamed(snapshot, written) : [];
  if (units.length !== 1) return undefined;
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
