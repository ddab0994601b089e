import type { Span } from '../../languages/facts.ts';
import { DIRECTIVE } from '../../languages/masks.ts';

// Where C code has a definition for each platform, the one for Linux is named first.
const OTHER_PLATFORM_PATH =
  /(^|[/_.-])(win(32|64|dows)?|darwin|macos|osx|ios|aix|ibmi|sunos|solaris|(free|net|open)?bsd|os390|zos|qnx|haiku|hurd|cygwin|android|wasi)([/_.-])/i;
const OTHER_PLATFORM =
  /^_*(WIN(32|64)|MSC_VER|MINGW\d*|CYGWIN|MSYS|APPLE|MACH|AIX|PASE|sun|MVS|QNX|HAIKU|(Free|Net|Open)BSD|DragonFly|ANDROID|EMSCRIPTEN)_*$/;
const USUAL_PLATFORM = /^__(linux|unix|GNUC|GLIBC)(__)?$/;

export function isOtherPlatformPath(path: string): boolean {
  return OTHER_PLATFORM_PATH.test(path);
}

/** The branches of conditional directives that are certainly left out on Linux. */
export function otherPlatformSpans(text: string): Span[] {
  const spans: Span[] = [];
  const open: { start: number; holds?: boolean; isDecided: boolean }[] = [];
  for (const { 0: directive, 1: keyword, index } of text.matchAll(DIRECTIVE)) {
    const before = keyword.startsWith('if') ? undefined : open.pop();
    if (before?.holds === false) spans.push([before.start, index]);
    if (keyword === 'endif') continue;
    const condition = directive.slice(directive.indexOf(keyword) + keyword.length).replace(/\/[/*].*/s, '');
    const holds = before?.isDecided ? false : truthOf(keyword.endsWith('ndef') ? `!${condition}` : condition);
    open.push({ start: index, holds, isDecided: !!(before?.isDecided || holds) });
  }
  return spans;
}

/** Nothing where it depends on more than the platform. */
function truthOf(condition: string): boolean | undefined {
  const plain = condition.replace(/defined\s*\(\s*(\w+)\s*\)|defined\s+(\w+)|[\s\\]/g, '$1$2').replace(/\(.*\)/, '?');
  const alternatives = plain.split('||').map((alternative) => {
    const terms = alternative.split('&&').map(truthOfTerm);
    return terms.includes(false) ? false : terms.includes(undefined) ? undefined : true;
  });
  return alternatives.includes(true) ? true : alternatives.includes(undefined) ? undefined : false;
}

function truthOfTerm(term: string): boolean | undefined {
  const name = term.replace(/^!/, '');
  const isDefined = OTHER_PLATFORM.test(name) ? false : USUAL_PLATFORM.test(name) || undefined;
  return isDefined === undefined ? undefined : isDefined === (name === term);
}
