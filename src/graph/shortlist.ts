import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { callKey, importKey, useKey } from '../languages/references.ts';
import { sum } from '../support/collections.ts';
import { foldersAbove } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import { isLarge } from './scale.ts';

/** Of the files that may refer to something in `home`, those to read, in the order given. `owners` name its types. */
export type Shortlist = (files: IndexedFile[], home: FileModel, owners: string[]) => IndexedFile[];

// A whole answer is worth a longer wait than a sample is.
const MOST_BYTES = { whole: 1_500_000, sample: 400_000 };
const NAMES_OWNER_POINTS = 100;

export const EVERY_FILE: Shortlist = (files) => files;

/** In a large repository, the files that name the owner come first, and then the nearest. */
export function likeliestFiles(snapshot: Snapshot, onUnread: (files: IndexedFile[]) => void = () => {}): Shortlist {
  if (!isLarge(snapshot)) return EVERY_FILE;
  return (files, home, owners) => {
    const others = files.filter(({ path }) => path !== home.path);
    if (sum(others.map(({ size }) => size)) <= MOST_BYTES.whole) return files;
    const keys = owners.flatMap((name) => [useKey(name), callKey(name), importKey(name)]);
    const naming = new Set(keys.flatMap((key) => snapshot.filesWith(key)));
    const folders = foldersAbove(home.path).map((folder) => folder && `${folder}/`);
    const ranked = others
      .map((file) => ({
        file,
        points: NAMES_OWNER_POINTS * +naming.has(file) - folders.findIndex((folder) => file.path.startsWith(folder)),
      }))
      .sort((a, b) => b.points - a.points || a.file.size - b.file.size || a.file.id - b.file.id);
    let room = MOST_BYTES.sample;
    const unread = new Set<IndexedFile>();
    for (const { file } of ranked) {
      room -= file.size;
      if (room < 0) unread.add(file);
    }
    onUnread([...unread]);
    return files.filter((file) => !unread.has(file));
  };
}
