import { join } from 'node:path';
import type { StatePaths } from '../../config/paths.ts';
import type { IndexedFile } from '../../index/snapshot.ts';
import { HandleStore, handleFor } from '../../storage/handle-store.ts';
import { PithError } from '../../support/error.ts';
import type { Piece } from './pieces.ts';

/** By `shownKey`, the lines that earlier pages showed. */
export type ShownLines = Record<string, number[] | undefined>;

/** Where a pack stopped. A long report costs more to write out again than a page does to read, so this stands for it. */
export interface Bookmark {
  request: { query: string; path?: string; mode: 'auto' | 'keyword' | 'semantic' | 'hybrid'; repo_id?: string };
  /** Without a `repo_id`, a server in another folder would go on in another repository. */
  root: string;
  /** The next page's budget, and whether the caller chose it. */
  budget: number;
  isBudgetChosen: boolean;
  shown: ShownLines;
  /** How many hits the earlier pages drew on. */
  hitsShown: number;
}

const LIMITS = { keep_hours: 6, max_store_bytes: 16 * 1024 * 1024 };

export function isBookmark(query: string): boolean {
  return /^more:\d{12}$/.test(query);
}

export function bookmarkHandle(bookmark: Bookmark): string {
  return handleFor('more:', JSON.stringify(bookmark));
}

/** An edited file is shown anew, and so is a file's copy at another path. */
export function shownKey({ path, hash }: IndexedFile): string {
  return `${hash} ${path}`;
}

export function withPieces(bookmark: Bookmark, pieces: Piece[]): Bookmark {
  const all = { ...bookmark.shown };
  for (const { item, lines, surroundings = [] } of pieces) {
    const key = shownKey(item.file);
    all[key] = [...(all[key] ?? []), ...lines, ...surroundings];
  }
  return { ...bookmark, shown: all, hitsShown: bookmark.hitsShown + new Set(pieces.map(({ item }) => item)).size };
}

export class Bookmarks extends HandleStore {
  constructor({ state }: StatePaths) {
    super(join(state, 'packs'), LIMITS);
  }

  keep(bookmark: Bookmark): void {
    this.save(JSON.stringify(bookmark), bookmarkHandle(bookmark));
  }

  open(handle: string): Bookmark {
    const text = this.find(handle);
    if (text) return JSON.parse(text) as Bookmark;
    throw new PithError(
      'not_found',
      `No pack is kept under ${handle}. One lasts ${LIMITS.keep_hours} hours; repeat its query with a larger max_tokens.`,
    );
  }
}
