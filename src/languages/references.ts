import type { SourceText } from '../workspace/source-text.ts';
import type { Captures } from './captures.ts';

export interface ImportFact {
  /** As written, without quotes. */
  module: string;
  line: number;
}

export interface CallFact {
  name: string;
  /** Where the callee's name stands. */
  line: number;
}

/** What a file uses. Stored apart from its outline, which searches read without this. */
export interface References {
  imports: ImportFact[];
  calls: CallFact[];
}

export const NO_REFERENCES: References = { imports: [], calls: [] };

/** Reads the roles `import` (the module's name) and `call` (the callee's name). */
export function extractReferences(source: SourceText, captures: Captures): References {
  return {
    imports: captures
      .of('import')
      .map(({ span }) => ({ module: source.text.slice(...span), line: source.lineAt(span[0]) })),
    calls: captures.of('call').map(({ span }) => ({ name: source.text.slice(...span), line: source.lineAt(span[0]) })),
  };
}

/** The exact keys under which the index finds this file again. */
export function referenceKeys({ calls }: References): Iterable<string> {
  return new Set(calls.map(({ name }) => callKey(name)));
}

export function callKey(name: string): string {
  return `call:${name}`;
}
