import { MAX_TEST_DEPTH } from '../../graph/impact.ts';
import { groupBy } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import type { OpenRepository } from '../call.ts';
import type { Item, Section } from './listing.ts';

export const MAX_CHANGED_SYMBOLS = 200;
const TESTS_NAMED = 3;
export const TESTS: Section = { title: 'Tests', field: 'tests' };

export function testItems({ snapshot }: OpenRepository, units: number[]): Item[] {
  return [...groupBy(units, (unit) => snapshot.fileOf(unit))].map(([file, own]) => {
    const symbols = [...new Set(own.map((unit) => snapshot.nameOf(unit)))].filter(Boolean);
    const rest = symbols.length > TESTS_NAMED ? [`+${symbols.length - TESTS_NAMED}`] : [];
    const text = [file.path, ...symbols.slice(0, TESTS_NAMED), ...rest].join(' ');
    return {
      section: TESTS,
      text,
      data: { path: file.path, symbols: symbols.slice(0, 4 * TESTS_NAMED), total: symbols.length },
      file,
    };
  });
}

export function noTestsNote(tests: Item[]): string[] {
  return tests.length ? [] : [`No tests found within ${MAX_TEST_DEPTH} calls; some may reach it another way.`];
}

export function untracedNote(count: number, noun: string): string[] {
  return count ? [`Not traced: the last ${plural(count, noun)}.`] : [];
}

export function limitNote(omitted: number): string[] {
  return omitted ? [`${plural(omitted, 'more symbol')} left out at max_nodes (server.max_graph_nodes).`] : [];
}
