import type { SourceText } from '../workspace/source-text.ts';
import { mendCalls } from './calls.ts';
import { Captures } from './captures.ts';
import type { Outline, Span, SymbolFact } from './facts.ts';
import { plainImports } from './imports.ts';
import type { Language } from './language.ts';
import { markdownHeadings } from './markdown.ts';
import { type Parsed, parserFor } from './parser.ts';
import { guessSymbols } from './patterns.ts';
import { extractReferences, NO_REFERENCES, type References, referenceKeys } from './references.ts';
import { extractSections } from './sections.ts';
import { extractSymbols } from './symbols.ts';
import { languageById, MARKDOWN, OTHER_CODE } from './table.ts';

export interface Extraction {
  outline: Outline;
  references: References;
  /** The exact keys under which the index finds the file again. */
  keys?: Set<string>;
  comments: Span[];
}

export type Extractor = (source: SourceText) => Extraction;

const WITHOUT_GRAMMAR: Record<string, (source: SourceText) => SymbolFact[]> = {
  [MARKDOWN]: markdownHeadings,
  [OTHER_CODE]: guessSymbols,
};

/** Loads what a language needs, and returns the function that reads all facts from a file in one parse. */
export async function extractorFor(languageId: string): Promise<Extractor> {
  const language = languageById(languageId);
  if (!language) {
    return (source) => {
      const outline = outlineOf(source, WITHOUT_GRAMMAR[languageId]?.(source) ?? [], false);
      return { outline, references: NO_REFERENCES, keys: new Set(), comments: [] };
    };
  }
  const parse = await parsingOf(language);
  return (source) => {
    const { matches, hasSyntaxErrors } = parse(source.text);
    const captures = new Captures(matches);
    if (language.definitions) captures.redefine(language.definitions(source.text));
    const symbols = extractSymbols(language, source, captures);
    mendCalls(source.text, captures);
    const references = extractReferences(source, captures);
    references.imports = plainImports(language, references.imports, symbols);
    return {
      outline: outlineOf(source, symbols, hasSyntaxErrors),
      references,
      keys: referenceKeys(source.text, captures, references),
      comments: captures.of('comment').map(({ span }) => span),
    };
  };
}

function outlineOf(source: SourceText, symbols: SymbolFact[], hasSyntaxErrors: boolean): Outline {
  return { symbols, sections: extractSections(source, symbols), hasSyntaxErrors: hasSyntaxErrors || undefined };
}

async function parsingOf(language: Language): Promise<(text: string) => Parsed> {
  const { mask, embeds } = language;
  const parser = await parserFor(language);
  const inner = embeds && (await parserFor(languageById(embeds.language) as Language));
  return (text) => {
    const parsed = parser.parse(mask?.(text) ?? text);
    if (inner) parsed.matches = parsed.matches.concat(inner.parse(embeds.mask(text)).matches);
    return parsed;
  };
}
