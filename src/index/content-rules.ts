import { decodeText } from '../support/text.ts';
import type { SourceText } from '../workspace/source-text.ts';

const MINIFIED_NAME = /[.-]min\.(m?js|css)$|\.(m?js|css|ts)\.map$/i;
const MINIFIABLE_LANGUAGES = new Set(['javascript', 'css']);
const GENERATED_NOTICE =
  /@generated|do not (edit|modify)|auto-?generated|generated (by|from|code|file)|automatically generated/i;

/** The reason to skip a file that shows without decoding all of it. */
export function reasonToSkipBytes(path: string, bytes: Uint8Array): string | undefined {
  if (MINIFIED_NAME.test(path)) return 'minified';
  return decodeText(bytes.subarray(0, 2048)).includes('\0') ? 'binary' : undefined;
}

/** Scripts and style sheets whose lines are, on average, longer than anyone writes. Data on one line is kept. */
export function isMinified(language: string, source: SourceText): boolean {
  const { length } = source.text;
  return MINIFIABLE_LANGUAGES.has(language) && length > 4096 && length / source.lineCount > 400;
}

export function isGenerated(text: string): boolean {
  return GENERATED_NOTICE.test(text.slice(0, 400));
}
