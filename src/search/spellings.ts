import { type AST, RegExpParser } from '@eslint-community/regexpp';

/** Stands in a spelling where a word ends, whatever ends it. */
export const WORD_BREAK = '\0';
/** Stands in a spelling for any text. */
export const ANY_TEXT = '\x01';

const MAX_SPELLINGS = 64;

/** Every match of a regular expression is written as one of these: `\bget(Id|Key)+` gives `␀getId␁` and `␀getKey␁`. */
export function spellingsMatching({ source, unicode, ignoreCase }: RegExp): string[] {
  // With both flags, letters outside ASCII match ones inside it.
  if (unicode && ignoreCase) return [ANY_TEXT];
  return ofAlternatives(new RegExpParser().parsePattern(source, 0, source.length, { unicode }).alternatives);
}

function ofAlternatives(alternatives: AST.Alternative[]): string[] {
  const spellings = alternatives.flatMap(({ elements }) =>
    elements.reduce(
      (starts, element) => {
        const options = ofElement(element);
        const ends = options.length > 1 && starts.length * options.length > MAX_SPELLINGS ? [ANY_TEXT] : options;
        return starts.flatMap((start) => ends.map((end) => start + end));
      },
      [''],
    ),
  );
  return spellings.length > MAX_SPELLINGS ? [ANY_TEXT] : spellings;
}

function ofElement(element: AST.Element): string[] {
  switch (element.type) {
    case 'Character':
      return [String.fromCodePoint(element.value)];
    case 'CharacterSet':
      return [element.kind === 'space' && !element.negate ? WORD_BREAK : ANY_TEXT];
    case 'Assertion':
      if (element.kind === 'word') return [element.negate ? '' : WORD_BREAK];
      return [element.kind === 'start' || element.kind === 'end' ? WORD_BREAK : ''];
    case 'Group':
      return element.modifiers ? [ANY_TEXT] : ofAlternatives(element.alternatives);
    case 'CapturingGroup':
      return ofAlternatives(element.alternatives);
    case 'Quantifier': {
      const once = ofElement(element.element);
      const repeats = element.max > 1 && once.some((spelling) => spelling !== WORD_BREAK);
      if (element.min > 0) return repeats ? once.map((spelling) => spelling + ANY_TEXT) : once;
      return repeats ? [ANY_TEXT] : ['', ...once];
    }
    default:
      return [ANY_TEXT];
  }
}
