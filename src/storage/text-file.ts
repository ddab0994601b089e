import { readFileSync } from 'node:fs';
import { fileProblem, PithError } from '../support/error.ts';
import { decodeText } from '../support/text.ts';

/** A file that the user keeps or names, or standard input. A failure has the given code, and names the file. */
export function readTextFile(file: string | 0, code: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new PithError(code, `${file || 'Standard input'} ${fileProblem(error)}.`);
  }
}
