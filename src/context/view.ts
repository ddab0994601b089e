import { languageById } from '../languages/table.ts';
import type { Document } from './document.ts';
import type { Mode } from './modes.ts';
import { noteRow, type Row } from './rows.ts';
import { testBlocks } from './test-blocks.ts';
import { aggressiveRows } from './views/aggressive.ts';
import { entropyRows } from './views/entropy.ts';
import { mapRows, referenceRows, signatureRows, withTests } from './views/symbols.ts';

export type ViewMode = Exclude<Mode, 'auto' | 'full' | 'lines' | 'diff'>;

export interface ViewOptions {
  query?: string;
  includePrivate?: boolean;
  /** The tokens that a view should aim to stay within. */
  budget: number;
  /** Scales what Pith shows where the length is its choice. */
  generosity?: number;
  /** Whether a copy of what is shown counts for less. Default: yes. */
  redundancy?: boolean;
}

/** Cautious for numbered code, so that what a view selects leaves room for its outline. */
const CHARACTERS_PER_TOKEN = 2.5;

/** The rows of a shortened view, or nothing where the file has no structure to shorten it by. */
export async function viewRows(
  document: Document,
  mode: ViewMode,
  options: ViewOptions,
): Promise<Iterable<Row> | undefined> {
  const { source, path } = document;
  const maxLength = options.budget * CHARACTERS_PER_TOKEN;
  if (mode === 'aggressive') return aggressiveRows(document);
  if (mode === 'entropy') return entropyRows(source, maxLength);
  if (mode === 'task') {
    const { taskRows } = await import('./views/task.ts');
    const rows = await taskRows(document, options.query ?? '', maxLength, options);
    if (rows) return rows;
    const note = noteRow('No word of the query occurs in this file.', 1);
    return [note, ...((await viewRows(document, 'map', options)) ?? [])];
  }
  const facts = await document.facts();
  const tests = mode === 'reference' || !languageById(document.language) ? [] : testBlocks(path, source);
  if (facts.outline.symbols.length + tests.length === 0) {
    const { dataOutline } = await import('./outlines/outline.ts');
    const rows = dataOutline(path, source, facts.outline.sections);
    return rows.length ? rows : undefined;
  }
  const isGuessed = facts.outline.symbols[0]?.isGuessed;
  const caveat = isGuessed ? [noteRow('No grammar: symbols are found by pattern, and spans are rough.', 1)] : [];
  if (mode === 'map') return [...caveat, ...withTests(mapRows(facts, source), tests, facts.outline)];
  if (mode === 'reference') return [...caveat, ...referenceRows(facts, source)];
  return [...caveat, ...withTests(signatureRows(facts, source, options.includePrivate), tests, facts.outline)];
}
