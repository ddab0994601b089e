import { readFileSync } from 'node:fs';
import { fileProblem, PithError } from '../support/error.ts';
import { decodeText } from '../support/text.ts';

/** A file that the user keeps or names. A failure has the given code, and names the file. */
export function readTextFile(file: string, code: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new PithError(code, `${file} ${fileProblem(error)}.`);
  }
}
