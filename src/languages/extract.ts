import type { SourceText } from '../workspace/source-text.ts';
import { Captures } from './captures.ts';
import type { Outline, Span } from './facts.ts';
import { parserFor } from './parser.ts';
import { extractReferences, NO_REFERENCES, type References } from './references.ts';
import { extractSections } from './sections.ts';
import { extractSymbols } from './symbols.ts';
import { languageById } from './table.ts';

export interface Extraction {
  outline: Outline;
  references: References;
  comments: Span[];
}

export type Extractor = (source: SourceText) => Extraction;

/** Loads what a language needs, and returns the function that reads all facts from a file in one parse. */
export async function extractorFor(languageId: string): Promise<Extractor> {
  const language = languageById(languageId);
  if (!language) {
    return (source) => ({
      outline: { symbols: [], sections: extractSections(source, []) },
      references: NO_REFERENCES,
      comments: [],
    });
  }
  const parser = await parserFor(language);
  return (source) =>
    parser.withMatches(language.mask?.(source.text) ?? source.text, (matches, hasSyntaxErrors) => {
      const captures = new Captures(matches);
      const symbols = extractSymbols(language, source, captures);
      return {
        outline: { symbols, sections: extractSections(source, symbols), hasSyntaxErrors: hasSyntaxErrors || undefined },
        references: extractReferences(source, captures),
        comments: captures.of('comment').map(({ span }) => span),
      };
    });
}
