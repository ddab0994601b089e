import type { Database } from '../storage/database.ts';
import { groupBy, sum } from '../support/collections.ts';
import { termsOf, titleTerm } from './terms.ts';

export interface Corpus<Item extends Row> {
  table: 'entries' | 'facts';
  /** The tags of the owners whose rows are searched. */
  owners: string[];
  /** Further tags that a row must have. */
  tags?: string[];
  /** The rows with these ids that the caller may see. */
  load(ids: number[]): Item[];
  /** Its text as it was written. */
  textOf(item: Item): string;
}

interface Row {
  id: number;
  terms: string;
}

/** A word, or a quoted phrase, as terms joined by spaces. */
interface Part {
  terms: string;
  isRequired: boolean;
  /** The newest rows that hold it. */
  rows: number[];
  weight: number;
}

// FTS5's own ranking scores every row that matches. These bounds keep a search to the same work at any size.
const ROWS_PER_PART = 800;
const ROWS_PER_COMBINATION = 100;
const MIN_ROWS_SCORED = 100;
const MAX_PARTS = 24;
const MAX_COMBINED_PARTS = 5;
const IN_TITLE = 1 << MAX_PARTS;
const TITLE_PROMISE = 1.2;

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.6;
const TITLE_WEIGHT = 2;
const VERBATIM_FACTOR = 2;

/** BM25, best first. Quoted phrases must be present; other words only rank. No character is an operator. */
export function rankRows<Item extends Row>(
  database: Database,
  corpus: Corpus<Item>,
  query: string,
  limit: number,
): { item: Item; score: number }[] {
  const written = parseQuery(query);
  const required = [
    ...(corpus.tags ?? []),
    ...written.filter(({ isRequired }) => isRequired).map(({ terms }) => terms),
  ];
  const newest = (wanted: string[], most: number): number[] => {
    const all = [...new Set([...wanted, ...required])];
    const byOwner = corpus.owners.map((owner) => `(${all.map((terms) => phrase(owner, terms)).join(' AND ')})`);
    return matchingRows(database, corpus.table, byOwner.join(' OR '), most);
  };
  const parts = weighed(database, corpus.table, written, newest);
  const items = corpus.load(candidates(parts, newest, Math.max(MIN_ROWS_SCORED, 2 * limit)));
  const lengths = items.map(({ terms }) => occurrences(terms, ' '));
  const meanLength = sum(lengths) / items.length;
  const pieces = query
    .toLowerCase()
    .split(/["“”\s]+/)
    .filter(Boolean);
  // The index knows neither punctuation nor word order, so "C++" is told from "C" here.
  const verbatim = new Set([pieces.join(' '), ...pieces.filter((piece) => /[^\p{L}\p{N}]/u.test(piece))]);
  return items
    .map((item, position) => {
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * lengths[position]) / meanLength);
      const gains = parts.map(({ terms, weight }) => {
        const count =
          occurrences(item.terms, ` ${terms} `) + TITLE_WEIGHT * occurrences(item.terms, ` ${inTitle(terms)} `);
        return (weight * count * (SATURATION + 1)) / (count + damping);
      });
      const text = corpus.textOf(item).toLowerCase();
      const verbatimShare = [...verbatim].filter((piece) => text.includes(piece)).length / verbatim.size;
      return { item, score: sum(gains) * VERBATIM_FACTOR ** verbatimShare };
    })
    .sort((a, b) => b.score - a.score || b.item.id - a.item.id)
    .slice(0, limit);
}

function parseQuery(query: string): Pick<Part, 'terms' | 'isRequired'>[] {
  const phrases: string[] = [];
  const rest = query.replace(/["“]([^"“”]*)["”]/g, (_, quoted: string) => {
    phrases.push(termsOf(quoted).join(' '));
    return ' ';
  });
  return [...new Set([...phrases.filter(Boolean), ...termsOf(rest)])]
    .slice(0, MAX_PARTS)
    .map((terms) => ({ terms, isRequired: phrases.includes(terms) }));
}

type Newest = (terms: string[], most: number) => number[];

/** The parts that occur, rarest first. A list that was cut short gives its frequency by how far back it reaches. */
function weighed(
  database: Database,
  table: string,
  written: Pick<Part, 'terms' | 'isRequired'>[],
  newest: Newest,
): Part[] {
  const { first = 0, last = 0 } =
    database.get<{ first: number; last: number }>(
      `SELECT (SELECT min(id) FROM ${table}) AS first, (SELECT max(id) FROM ${table}) AS last`,
    ) ?? {};
  return written
    .map((part) => {
      const rows = newest([part.terms], ROWS_PER_PART);
      const reach = last - (rows.length < ROWS_PER_PART ? first : rows[rows.length - 1]) + 1;
      return { ...part, rows, weight: Math.log(0.1 + reach / rows.length) };
    })
    .filter(({ rows }) => rows.length)
    .sort((a, b) => b.weight - a.weight);
}

/** Rows by the weight of the parts that they are known to hold. */
function candidates(parts: Part[], newest: Newest, most: number): number[] {
  const held = new Map<number, number>();
  const note = (rows: number[], mask: number): void => {
    for (const row of rows) held.set(row, (held.get(row) ?? 0) | mask);
  };
  for (const [position, { rows, terms }] of parts.entries()) {
    note(rows, 1 << position);
    if (rows.length <= MIN_ROWS_SCORED) continue;
    note(newest([inTitle(terms)], ROWS_PER_COMBINATION), (1 << position) | IN_TITLE);
  }
  // Older rows are missing from a list that was cut short. Those that matter also hold the query's rarer parts.
  for (let count = 2; count <= Math.min(parts.length, MAX_COMBINED_PARTS); count++) {
    if (!parts.slice(0, count).some(({ rows }) => rows.length === ROWS_PER_PART)) continue;
    const rows = newest(
      parts.slice(0, count).map(({ terms }) => terms),
      ROWS_PER_COMBINATION,
    );
    note(rows, 2 ** count - 1);
    // Few enough to score them all.
    if (rows.length <= MIN_ROWS_SCORED / 2) break;
  }
  // There are thousands of rows but few sets of parts, so the sets are sorted.
  const weightOf = (mask: number): number =>
    sum(parts.map(({ weight }, position) => ((mask >> position) & 1) * weight)) * (mask & IN_TITLE ? TITLE_PROMISE : 1);
  const groups = Array.from(
    groupBy(held.keys(), (row) => held.get(row) as number),
    ([mask, rows]) => ({ rows, weight: weightOf(mask) }),
  );
  const best: number[] = [];
  for (const { rows } of groups.sort((a, b) => b.weight - a.weight)) {
    if (best.length < most) best.push(...rows.slice(0, most - best.length));
  }
  return best;
}

function matchingRows(database: Database, table: string, expression: string, most: number): number[] {
  // One value crosses into JavaScript much faster than a row for each id.
  const found = database.get<{ ids: string }>(
    `SELECT json_group_array(rowid) AS ids
     FROM (SELECT rowid FROM ${table}_terms WHERE ${table}_terms MATCH ? ORDER BY rowid DESC LIMIT ?)`,
    expression,
    most,
  );
  return JSON.parse(found?.ids ?? '[]');
}

/** Terms hold letters and digits only, so there is nothing to escape. */
function phrase(owner: string, terms: string): string {
  return `"${owner}${terms.replaceAll(' ', ` ${owner}`)}"`;
}

function inTitle(terms: string): string {
  return terms.split(' ').map(titleTerm).join(' ');
}

function occurrences(text: string, needle: string): number {
  let count = 0;
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) count++;
  return count;
}
