import { decodeText } from '../support/text.ts';
import { LANGUAGES, PLAIN_TEXT } from './table.ts';

const idsBy = (key: 'extensions' | 'fileNames' | 'interpreters'): Map<string, string> =>
  new Map(LANGUAGES.flatMap((language) => (language[key] ?? []).map((value) => [value, language.id])));

const BY_EXTENSION = idsBy('extensions');
const BY_FILE_NAME = idsBy('fileNames');
const BY_INTERPRETER = idsBy('interpreters');

const SHEBANG = /^#!\s*(?:\S*\/)?(?:env\s+(?:(?:-\S+|\w+=\S*)\s+)*(?:\S*\/)?)?([a-z-]*[a-z])/;
const CPP_ONLY =
  /^[ \t]*(?:namespace\b[\w: ]*\s*\{|template\s*<|class \w[\w ]*\s*[:{;]|using [\w: ]+[=;]|(?:public|private):|#\s*include <\w+>)|^[^/*\n]*\b\w+::\w/m;

/** A file's language. Without its bytes, the answer for a `.h` file or a script with no extension is a first guess. */
export function languageIdOf(path: string, bytes?: Uint8Array): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const extension = /\.([^.]+)$/.exec(name)?.[1].toLowerCase() ?? '';
  if (extension === 'h' && bytes && CPP_ONLY.test(decodeText(bytes))) return 'cpp';
  return BY_FILE_NAME.get(name) ?? BY_EXTENSION.get(extension) ?? (bytes && interpretedAs(bytes)) ?? PLAIN_TEXT;
}

function interpretedAs(bytes: Uint8Array): string | undefined {
  return BY_INTERPRETER.get(SHEBANG.exec(decodeText(bytes.subarray(0, 200)))?.[1] ?? '');
}
