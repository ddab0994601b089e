import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { termOf } from '../index/words.ts';
import { callKey, importKey, useKey } from '../languages/references.ts';
import { sum } from '../support/collections.ts';
import { foldersAbove } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import { isLarge } from './scale.ts';

/** What files are read for: a list about something in `home`. */
export interface Sought {
  list: 'callers' | 'implementations' | 'importers' | 'users' | 'tests';
  home: FileModel;
  /** The types that it belongs to, its own first and then those that it inherits from. */
  owners: string[];
}

/** Of the files that may add to a list, those to read, in the order given. */
export type Shortlist = (files: IndexedFile[], sought: Sought) => IndexedFile[];

// A whole answer is worth a longer wait than a sample is.
const MOST_BYTES = { whole: 2_500_000, sample: 500_000 };
const POINTS = { usesOwner: 400, writesOwner: 200, usesBase: 100 };

export const EVERY_FILE: Shortlist = (files) => files;

/** In a large repository, the files that name the owner come first, and then the nearest. */
export function likeliestFiles(
  snapshot: Snapshot,
  onUnread?: (files: IndexedFile[], sought: Sought) => void,
): Shortlist {
  return (files, sought) => {
    if (!isLarge(snapshot, sought.home.rules.family)) return files;
    const others = files.filter(({ path }) => path !== sought.home.path);
    if (sum(others.map(({ size }) => size)) <= MOST_BYTES.whole) return files;
    let room = MOST_BYTES.sample;
    const unread = new Set<IndexedFile>();
    for (const file of likeliestFirst(snapshot, others, sought)) {
      if (room <= 0) unread.add(file);
      room -= file.size;
    }
    if (unread.size) onUnread?.([...unread], sought);
    return files.filter((file) => !unread.has(file));
  };
}

function likeliestFirst(snapshot: Snapshot, files: IndexedFile[], { home, owners }: Sought): IndexedFile[] {
  const holding = (keys: string[]): Set<IndexedFile> => new Set(keys.flatMap((key) => snapshot.filesWith(key)));
  const using = (names: string[]): Set<IndexedFile> =>
    holding(names.flatMap((name) => [useKey(name), callKey(name), importKey(name)]));
  const [own, bases] = [owners.slice(0, 1), owners.slice(1)];
  // The receiver in `Type.method()` is under no key but its word.
  const [usesOwner, writesOwner, usesBase] = [using(own), holding(own.map(termOf)), using(bases)];
  const folders = foldersAbove(home.path).map((folder) => folder && `${folder}/`);
  const pointsOf = (file: IndexedFile): number =>
    POINTS.usesOwner * +usesOwner.has(file) +
    POINTS.writesOwner * +writesOwner.has(file) +
    POINTS.usesBase * +usesBase.has(file) -
    folders.findIndex((folder) => file.path.startsWith(folder));
  return files
    .map((file) => ({ file, points: pointsOf(file) }))
    .sort((a, b) => b.points - a.points || a.file.size - b.file.size || a.file.id - b.file.id)
    .map(({ file }) => file);
}
