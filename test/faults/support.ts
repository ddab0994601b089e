import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { statePaths } from '../../src/config/paths.ts';
import { indexPath } from '../../src/index/store.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { factsByFile } from '../support/facts.ts';
import type { Project } from '../support/project.ts';

/** `PITH_FAULTS=full` runs the whole count of each fault, which takes minutes. */
export const IS_FULL = process.env.PITH_FAULTS === 'full';
export const SEED = Number(process.env.PITH_FAULTS_SEED ?? 1);
export const PATIENCE = IS_FULL ? { timeout: 3_600_000 } : {};

export const rounds = (quick: number, full: number) => (IS_FULL ? full : quick);

/** Settings for `fc.assert`. */
export const runs = (quick: number) => ({ seed: SEED, numRuns: rounds(quick, quick * 20) });

export const NO_RATE_LIMIT = '[governance]\nrate_burst = 1000000\n';

/** Gives whole numbers below a bound, the same ones for each seed. */
export function randomNumbers() {
  let state = SEED;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export const dataFile = (project: Project, name: string) => join(project.pithHome, 'data', name);

export const indexFile = (project: Project) => indexPath(join(project.pithHome, 'cache'), project.path('.git'));

export function withLedger<T>(project: Project, use: (ledger: Ledger) => T) {
  const ledger = new Ledger(statePaths(project.pithHome));
  project.onEnd(() => ledger.close());
  try {
    return use(ledger);
  } finally {
    ledger.close();
  }
}

/** The whole entries in the ledger's file, read without Pith's own parser. */
export function ledgerEntries(project: Project) {
  const file = dataFile(project, 'ledger/ledger.jsonl');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter((line) => /"hash":"\w{64}"}$/.test(line)).map((line) => JSON.parse(line));
}

/** Python modules that call each other. Each `edition` has other names and lines. */
export function modules(count: number, edition: number) {
  const module = (file: number) => {
    const next = (file + 1) % count;
    const body = (n: number) =>
      `def work_${file}_${n}(value):\n    return work_${next}_0(value) + edition_${edition}\n`;
    const functions = Array.from({ length: 6 + (edition % 5) }, (_, n) => body(n));
    return `from mod${next} import work_${next}_0\n${functions.join('\n')}`;
  };
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`mod${file}.py`, module(file)]));
}

export const QUESTIONS = [
  ['search_source', { query: 'work edition value', limit: 30 }],
  ['search_source', { query: 'work_7_3' }],
  ['find_symbols', { pattern: 'work_1*', limit: 200 }],
  ['get_impact_slice', { symbol_id: 'work_3_0' }],
  ['get_file_skeleton', { path: 'mod5.py' }],
] as const;

/** What an engine says of `modules`: some replies, then every stored fact. */
export async function answers(project: Project, engine = project.engine) {
  const replies = [];
  for (const [tool, args] of QUESTIONS) replies.push((await project.call(tool, args, { engine })).text);
  const snapshot = await project.snapshot(engine);
  return { replies, facts: JSON.stringify([factsByFile(snapshot), snapshot.columns]) };
}

let freshHomes = 0;

/** The answers of a new process, or with `isFresh` of one that has no index yet. */
export async function answersAtStart(project: Project, { isFresh = false } = {}) {
  const pithHome = isFresh ? join(project.scratch, `fresh-${freshHomes++}`) : project.pithHome;
  const engine = project.newEngine({ pithHome, longLived: false });
  try {
    return await answers(project, engine);
  } finally {
    engine.close();
  }
}

export const textOf = (fragments: string[], maxLength = 25) =>
  fc.array(fc.constantFrom(...fragments), { maxLength, size: 'max' }).map((parts) => parts.join(''));

const INSERTIONS = [
  '',
  '',
  '\n',
  '\r\n',
  ' ',
  '"',
  '{',
  '}',
  '[',
  ']',
  ':',
  ',',
  '\\',
  '0',
  '-',
  'null',
  '{}',
  '[]',
  '😀',
];

/** The text with a few stretches removed, replaced, or copied to another place. */
export function mutated(original: string) {
  const place = fc.noBias(fc.nat(original.length));
  const edit = fc.tuple(place, fc.nat(12), fc.oneof(fc.constantFrom(...INSERTIONS), place));
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) =>
    edits.reduce((text, [at, removed, put]) => {
      const inserted = typeof put === 'string' ? put : original.slice(put, put + 40);
      return text.slice(0, at) + inserted + text.slice(at + removed);
    }, original),
  );
}
