import type { Passage } from './material.ts';

export interface AnalyzedSymbol {
  name: string;
  line: number;
  responsibility: string;
  /** Quotes from the source. */
  constraints: string[];
}

/** Each list is best first, since a small budget cuts its end. */
export interface Summary {
  intentAlignment: string;
  symbols: AnalyzedSymbol[];
  caveats: string[];
  excerpts: Passage[];
}
