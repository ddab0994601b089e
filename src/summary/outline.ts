import { unpackOutline } from '../index/packed-facts.ts';
import type { WorkerPool } from '../index/worker-pool.ts';
import { languageIdOf } from '../languages/detect.ts';
import type { Outline } from '../languages/facts.ts';
import { languageById, PLAIN_TEXT } from '../languages/table.ts';
import { sum } from '../support/collections.ts';

export interface Parsed extends Pick<Outline, 'symbols' | 'hasSyntaxErrors'> {
  language: string;
}

/** Lines that are typical of a language. They only make a short list; the parsers decide. */
const TYPICAL_LINES: Record<string, RegExp> = {
  python: /^(?:(?:async )?def \w+\(|class \w+(?:\(.*\))?:|from [\w.]+ import )/,
  typescript:
    /^(?:export |(?:async )?function[ *]|(?:const|let|var) \S+ ?[=:]|import .* from |(?:interface|class) \w+.*\{)/,
  tsx: /^(?:export |(?:async )?function |const \w+ = |return \(?<|<\/[A-Z])/,
  java: /^(?:(?:public|private|protected) .*[({;]|import [\w.*]+;|package [\w.]+;|@Override)/,
  csharp: /^(?:(?:public|private|protected|internal) |using [\w.]+;|namespace \w)/,
  go: /^(?:func |type \w+ (?:struct|interface)|package \w+$|\w+(?:, \w+)? := )/,
  rust: /^(?:(?:pub(?:\(\w+\))? )?(?:async )?fn \w|impl\b|use \w+::|pub (?:struct|enum|trait) |#\[)/,
  c: /^(?:#(?:include|define)|typedef |(?:static )?(?:void|int|char|size_t)\b.*\()/,
  cpp: /^(?:#include|template ?<|namespace \w|(?:void|int|bool|auto)\b.*\(|std::|public:)/,
  ruby: /^(?:def [\w.]+[?!]?(?:\(.*\))?$|module [A-Z]|class \w+ < |require ['"]|end$)/,
  php: /^(?:<\?php|(?:(?:public|private|protected|static) )*function \w+\(.*\$|\$\w+(?:->| = ))/,
  kotlin: /^(?:(?:\w+ )*fun [\w<]|(?:private )?val \w|data class )/,
  swift: /^(?:(?:\w+ )*func \w|guard |extension \w|import [A-Z]\w+$)/,
  scala: /^(?:(?:\w+ )*def \w+.*=|case class |object \w|trait \w)/,
  lua: /^(?:local |function [\w.:]+\(.*\)$)/,
  elixir: /^(?:defmodule |defp? .* do$)/,
  bash: /^(?:#!.*sh\b|\w+ ?\(\) ?\{|fi$|esac$)/,
  sql: /^create (?:or replace )?(?:table|function|view|index)/i,
  css: /^[.#][\w-]+.*\{$/,
};
const SAMPLED_LINES = 2000;
const SHORT_LIST = 3;
// Prose that quotes a little code parses with errors, and its symbols cover little of it.
const MIN_COVERAGE_WITH_ERRORS = 0.4;

/** The symbols of a text. `hint` is a language id or a file name; without one the language is worked out. */
export async function outlineOf(text: string, hint: string | undefined, pool: WorkerPool): Promise<Parsed> {
  const hinted = hint && (languageById(hint.toLowerCase())?.id ?? languageIdOf(`file.${hint}`));
  const isKnown = !!hinted && !!languageById(hinted);
  let best = { parsed: { language: PLAIN_TEXT, symbols: [] } as Parsed, coverage: 0 };
  if (hint === PLAIN_TEXT || hinted === PLAIN_TEXT) return best.parsed;
  for (const language of isKnown ? [hinted] : likelyLanguages(text)) {
    const content = await pool.read(language, new TextEncoder().encode(text));
    if (content.skipped) continue;
    const { symbols, hasSyntaxErrors } = unpackOutline(content.outline);
    const parsed = { language, symbols, hasSyntaxErrors };
    if (isKnown || (symbols.length && !hasSyntaxErrors)) return parsed;
    const coverage = sum(symbols.map(({ parent, span }) => (parent < 0 ? span[1] - span[0] : 0))) / text.length;
    if (coverage >= MIN_COVERAGE_WITH_ERRORS && coverage > best.coverage) best = { parsed, coverage };
  }
  return best.parsed;
}

function likelyLanguages(text: string): string[] {
  const lines = text.split('\n', SAMPLED_LINES).map((line) => line.trim().slice(0, 200));
  return Object.entries(TYPICAL_LINES)
    .map(([language, pattern]) => ({ language, count: lines.filter((line) => pattern.test(line)).length }))
    .filter(({ language, count }) => count > 0 && languageById(language))
    .sort((a, b) => b.count - a.count)
    .slice(0, SHORT_LIST)
    .map(({ language }) => language);
}
