import { PithError } from '../support/error.ts';
import { decodeText } from '../support/text.ts';
import { LANGUAGES, MARKDOWN, OTHER_CODE, PLAIN_TEXT } from './table.ts';

/** The user's own choices, from an extension or a whole file name to a language id. */
export type LanguageMapping = Record<string, string>;

const idsBy = (key: 'extensions' | 'fileNames' | 'interpreters'): Map<string, string> =>
  new Map(LANGUAGES.flatMap((language) => (language[key] ?? []).map((value) => [value, language.id])));

const BY_EXTENSION = idsBy('extensions');
const BY_FILE_NAME = idsBy('fileNames');
const BY_INTERPRETER = idsBy('interpreters');

const SHEBANG = /^#!\s*(?:\S*\/)?(?:env\s+(?:(?:-\S+|\w+=\S*)\s+)*(?:\S*\/)?)?([a-z-]*[a-z])/;
const CPP_ONLY =
  /^[ \t]*(?:namespace\b[\w: ]{0,200}\s*\{|template\s*<|class \w[\w ]{0,200}\s*[:{;]|using [\w: ]+[=;]|(?:public|private):|#\s*include <\w+>)|^[^/*\r\n]*\b\w+::\w/m;

const MARKDOWN_EXTENSION = /^(md|mdx|mdc|markdown)$/;
const PROSE_OR_DATA =
  /^(|\d+|txt|text|rst|adoc|asciidoc|org|tex|bib|rdoc|pod|topic|json[5cl]?|ndjson|ipynb|ya?ml|toml|ini|cfg|conf|properties|xml|xsd|xslt?|plist|svg|[ct]sv|lock|sum|mod|pot?|snap|log|out|stderr|stdout|diff|patch|map|pem|crt|in|dat|api|resx|\w*proj|sln)$/;

/** A file's language. Without its bytes, the answer for a `.h` file or a script is a first guess. */
export function languageIdOf(path: string, bytes?: Uint8Array, mapping: LanguageMapping = {}): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const extension = /.\.([^.]+)$/.exec(name)?.[1].toLowerCase() ?? '';
  const mapped = mappedLanguage(name, mapping);
  if (mapped) return mapped;
  if (extension === 'h' && bytes && CPP_ONLY.test(decodeText(bytes))) return 'cpp';
  const known = BY_FILE_NAME.get(name) ?? BY_EXTENSION.get(extension);
  if (known) return known;
  if (MARKDOWN_EXTENSION.test(extension)) return MARKDOWN;
  const interpreter = bytes && SHEBANG.exec(firstLine(bytes))?.[1];
  if (interpreter) return BY_INTERPRETER.get(interpreter) ?? OTHER_CODE;
  return PROSE_OR_DATA.test(extension) ? PLAIN_TEXT : OTHER_CODE;
}

/** Cut at the line's end, since a cut inside a later character would make all of it Latin-1. */
function firstLine(bytes: Uint8Array): string {
  const start = bytes.subarray(0, 200);
  return decodeText(start.subarray(0, start.indexOf(0x0a) + 1 || undefined));
}

export function checkMapping(mapping: LanguageMapping): void {
  const ids = [...LANGUAGES.map(({ id }) => id), MARKDOWN, OTHER_CODE, PLAIN_TEXT];
  for (const [key, id] of Object.entries(mapping)) {
    if (ids.includes(id)) continue;
    throw new PithError('invalid_config', `index.languages maps "${key}" to "${id}". Use one of: ${ids.join(', ')}.`);
  }
}

/** The longest key wins, so `blade.php` goes before `php`. */
function mappedLanguage(name: string, mapping: LanguageMapping): string | undefined {
  const dotted = `.${name.toLowerCase()}`;
  const keys = Object.keys(mapping).filter((key) => dotted.endsWith(key.toLowerCase().replace(/^\*?\.?/, '.')));
  return keys.length > 0 ? mapping[keys.sort((a, b) => b.length - a.length)[0]] : undefined;
}
