import { sum } from '../support/collections.ts';
import { clip } from '../support/text.ts';
import { type CountTokens, MOST_CHARACTERS_A_TOKEN } from '../tokens/count.ts';
import { bestWithin, type Choice, largestWithin } from '../tokens/fit.ts';
import type { Material, Passage } from './material.ts';

export interface Condensed {
  text: string;
  /** The share of the source's characters, white space aside, that `text` keeps. */
  retention: number;
}

interface Piece {
  /** Positions in `Material.passages`. */
  passages: number[];
  value: number;
  needs?: number[];
}

const GAP = '…';
const NEIGHBOURS = 2;
const MAX_SYMBOLS = 2000;

/** The source if it fits the budget. Else its skeleton, and the bodies and passages that matter most to the intent. */
export function condense(material: Material, budget: number, countTokens: CountTokens): Condensed {
  const { source, passages } = material;
  const mayFit = source.text.length <= budget * MOST_CHARACTERS_A_TOKEN;
  if (mayFit && countTokens(source.text) <= budget) return { text: source.text, retention: 1 };

  const pieces = [...symbolPieces(material), ...passagePieces(material)];
  const costs: number[] = [];
  const costAt = (at: number): number => {
    costs[at] ??= countTokens(`${shown(material, passages[at])}\n`);
    return costs[at];
  };
  const choices: Choice[] = pieces.map((piece) => ({ ...piece, cost: 2 + sum(piece.passages.map(costAt)) }));
  const chosen = bestWithin(budget, choices).sort((a, b) => pieces[b].value - pieces[a].value);
  const keptBy = (count: number): number[] =>
    [...new Set(chosen.slice(0, count).flatMap((at) => pieces[at].passages))].sort((a, b) => a - b);
  const textOf = (kept: number[]): string =>
    kept
      .flatMap((at, n) => [...(at > (kept[n - 1] ?? -1) + 1 ? [GAP] : []), shown(material, passages[at])])
      .concat(kept.at(-1) === passages.length - 1 ? [] : GAP)
      .join('\n');
  const kept = keptBy(largestWithin(budget, chosen.length, (count) => countTokens(textOf(keptBy(count)))));
  const size = (list: Passage[]): number => sum(list.map(({ text }) => text.length));
  return { text: textOf(kept), retention: size(kept.map((at) => passages[at])) / size(passages) };
}

function shown({ source }: Material, { line, text }: Passage): string {
  return clip(/^[ \t]*/.exec(source.line(line))?.[0] ?? '', 40) + text;
}

/** Two pieces a symbol: its declaration, which needs its owner's, and its body, which needs its declaration. */
function symbolPieces({ source, passages, ranked, parsed }: Material): Piece[] {
  const firstAtLine: number[] = [];
  for (let line = 1, at = 0; line <= source.lineCount + 1; line++) {
    while (passages[at]?.line < line) at++;
    firstAtLine[line] = at;
  }
  const between = (first: number, last: number): number[] =>
    Array.from({ length: Math.max(0, firstAtLine[last + 1] - firstAtLine[first]) }, (_, n) => firstAtLine[first] + n);
  const listed = ranked.slice(0, MAX_SYMBOLS);
  const positions = new Map(listed.map(({ symbol }, position) => [symbol, position]));
  return listed.flatMap(({ symbol, relevance }, position) => {
    const owner = positions.get(parsed.symbols[symbol.parent]);
    const needs = owner === undefined ? [] : [2 * owner];
    const body = [
      ...between(source.lineAt(symbol.span[0]), symbol.line - 1),
      ...between(symbol.line + 1, symbol.endLine),
    ];
    return [
      { passages: between(symbol.line, symbol.line), value: 1 + 10 * relevance, needs },
      { passages: body, value: 100 * relevance + 0.5 / (1 + position), needs: [2 * position] },
    ];
  });
}

/** The best passages with their neighbours, for text that has no symbols or whose bodies are too long to keep. */
function passagePieces(material: Material): Piece[] {
  const { passages, matches, ranked } = material;
  const picked = ranked.length ? matches : [...matches, passages[0], ...passages.slice(-1), ...material.central()];
  return picked.map((passage, position) => {
    const at = passages.indexOf(passage);
    const around = Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, n) => at - NEIGHBOURS + n);
    return { passages: around.filter((near) => passages[near]), value: 20 / (2 + position) };
  });
}
