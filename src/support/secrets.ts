type Range = [start: number, end: number];

const MASK_LABEL = '[masked';

/** Each provider's prefix, which stays visible, and the secret after it. */
const TOKEN_FORMATS: [prefix: RegExp, secret: RegExp][] = [
  [/gh[pousr]_/, /[A-Za-z\d]{30,}/],
  [/github_pat_/, /\w{40,}/],
  [/gl(?:pat|dt|rt|ptt|cbt)-/, /[\w-]{20,}(?:\.[\w.]{8,})?/],
  [/A[KS]IA/, /[A-Z\d]{16}\b/],
  [/AIza/, /[\w-]{35,}/],
  [/GOCSPX-/, /[\w-]{24,}/],
  [/ya29\./, /[\w.-]{40,}/],
  [/sk-(?:ant|proj|svcacct|admin|or)-/, /[\w-]{24,}/],
  [/sk-/, /[A-Za-z\d]{32,}/],
  [/[sr]k_(?:live|test)_/, /[A-Za-z\d]{20,}/],
  [/whsec_/, /[A-Za-z\d+/]{32,}/],
  [/x(?:ox[abeprs]|app)-/, /\d[A-Za-z\d-]{18,}/],
  [/hooks\.slack\.com\/services\//, /T[A-Z\d]+\/B[A-Z\d]+\/\w{20,}/],
  [/(?:npm|hf|gsk|r8)_/, /[A-Za-z\d]{34,}/],
  [/(?:xai|pplx)-/, /[A-Za-z\d]{40,}/],
  [/pypi-/, /AgE[\w-]{40,}/],
  [/SG\./, /[\w-]{22}\.[\w-]{40,}/],
  [/(?:shp(?:at|ss|ca|pa)|do[opr]_v1|rubygems|sbp)_/, /[a-f\d]{32,}/],
  [/dckr_pat_/, /[\w-]{24,}/],
  [/hv[sb]\./, /(?=[\w-]{0,40}\d)[\w-]{24,}/],
  [/AGE-SECRET-KEY-/, /1[A-Z\d]{58}/],
  [/AccountKey=/, /[A-Za-z\d+/]{80,}/],
  // A JSON web token is of no use without its signature.
  [/eyJ[\w-]{10,400}\.eyJ[\w-]{10,8000}\./, /[\w-]{20,}/],
];

// Repeats are bounded, because a run of megabytes would overflow the stack of the regular expression engine.
const TOKEN = new RegExp(
  TOKEN_FORMATS.map(([prefix, secret]) => `${prefix.source}(${secret.source.replaceAll(',}', ',4096}')})`).join('|'),
  'g',
);
const SECRET_NAME =
  /(?:secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key(?:_base)?|(?:api|access|auth|refresh|session)-?token|_token)["']?\]?[ \t]{0,40}/;
const OPERATOR = /(?::=?|=>?|>)[ \t]{0,40}/;
/** Key generators mix in punctuation, which only quotes can tell from code. */
const QUOTED_VALUE = /["']([\w!@#$%^&*()=+-]{24,4096})(?=["'])/;
const PLAIN_VALUE = /["'`]?([\w+/-]{24,4096}={0,2})(?=["'`\s&]|<\/|;[\w"']|$)/;
const ASSIGNED = new RegExp(
  `${SECRET_NAME.source}${OPERATOR.source}(?:${QUOTED_VALUE.source}|${PLAIN_VALUE.source})`,
  'gi',
);

// Most texts hold neither. Looking back from each sign shows that in under half the time of trying every letter.
const SIGN = '[-_./=]';
const PREFIXES = TOKEN_FORMATS.map(([prefix]) => prefix.source);
const endsInSign = (prefix: string): boolean => new RegExp(`${SIGN}$`).test(prefix);
const ANY_PREFIX = new RegExp(
  [`${SIGN}(?<=${PREFIXES.filter(endsInSign).join('|')})`, ...PREFIXES.filter((p) => !endsInSign(p))].join('|'),
);
const ANY_ASSIGNMENT = new RegExp(`[:=>](?<=${SECRET_NAME.source}.)`, 'i');

const URL_PASSWORD = /:\/\/[\w.%+-]{0,100}:([\w.%+!*~^&=-]{8,200})(?=@[\w[])/g;
const ENCODED_PEM = /LS0tLS1CRUdJTi[A-Za-z\d+/]{80,32768}/g;
const KEY_MARKER = /(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY/g;
// JSON may escape `/`, `+` and `=`. The letter of any other escape, such as `\n`, is no part of the key.
const BASE64_RUN = /(?<!\\)(?:[A-Za-z\d+/=]|\\\/|\\u00[23][BDbd])+/g;

const MAX_KEY_LENGTH = 16_384;
/** Room for headers, indents, quotes and `.append(` between the lines of a key. */
const MAX_GAP_IN_KEY = 200;

/**
 * Hides private keys and provider tokens behind `[masked***]`. Every offset and line number stays as it was. Give it
 * a whole text before cutting any part out: a line from the middle of a key cannot be recognised alone.
 */
export function maskSecrets(text: string): string {
  let masked = '';
  for (const [start, end] of [...tokensIn(text), ...privateKeysIn(text)].sort((a, b) => a[0] - b[0])) {
    if (end <= masked.length) continue;
    masked += text.slice(masked.length, start);
    masked += maskOf(end - masked.length);
  }
  return masked ? masked + text.slice(masked.length) : text;
}

export function hasMask(text: string): boolean {
  return /\[masked(\*|\]@)/.test(text);
}

export function maskOf(length: number): string {
  return length > MASK_LABEL.length ? `${MASK_LABEL.padEnd(length - 1, '*')}]` : '*'.repeat(length);
}

function tokensIn(text: string): Range[] {
  const ranges: Range[] = [];
  const collect = (pattern: RegExp, isSecret: (secret: string, start: number) => boolean): void => {
    for (const match of text.matchAll(pattern)) {
      const secret = match.findLast((group) => group !== undefined) as string;
      const end = match.index + match[0].length;
      if (isSecret(secret, match.index)) ranges.push([end - secret.length, end]);
    }
  };
  if (ANY_PREFIX.test(text)) collect(TOKEN, (secret, start) => startsWord(text, start) && !/^[xX_-]+$/.test(secret));
  if (ANY_ASSIGNMENT.test(text)) collect(ASSIGNED, isGenerated);
  collect(URL_PASSWORD, (value) => /\d/.test(value.replace(/%../g, '')) && /[a-z]/i.test(value));
  collect(ENCODED_PEM, (value) => atob(value.slice(0, 60)).includes('PRIVATE'));
  return ranges;
}

function startsWord(text: string, at: number): boolean {
  return /(?:^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/.test(text.slice(Math.max(0, at - 8), at));
}

function isGenerated(value: string): boolean {
  if (/[!@#$%^&*()]/.test(value)) return /\d/.test(value) && isChoppy(value);
  return /^(?=.*[a-f])(?=.*\d)[a-f\d]{32,}$/.test(value) || looksRandom(value);
}

function looksRandom(value: string): boolean {
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && isChoppy(value);
}

/** Names are made of words; random text keeps switching between capitals, small letters, digits and signs. */
function isChoppy(value: string): boolean {
  const pieces = value.match(/[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+|[!@#$%^&*()]/g) ?? [];
  return pieces.length * 3.2 >= value.length;
}

/** Code that only names a marker has no base64 beside it, and is left alone. Either marker may have been cut off. */
function privateKeysIn(text: string): Range[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const markers = [...text.matchAll(KEY_MARKER)];
  return markers.flatMap(({ 0: marker, 1: side, index }, number) => {
    if (side === 'BEGIN') {
      const start = index + marker.length;
      const next = markers[number + 1];
      const end = Math.min(next?.index ?? text.length, start + MAX_KEY_LENGTH);
      return keyLines(text, runsIn(text, start, end), start);
    }
    const previous = markers[number - 1];
    if (previous?.[1] === 'BEGIN' && index - previous.index < MAX_KEY_LENGTH) return [];
    return keyLines(text, runsIn(text, Math.max(previous?.index ?? 0, index - MAX_KEY_LENGTH), index).reverse(), index);
  });
}

function runsIn(text: string, start: number, end: number): Range[] {
  return Array.from(text.slice(start, end).matchAll(BASE64_RUN), ({ 0: run, index }) => [
    start + index,
    start + index + run.length,
  ]);
}

/** The long runs that follow each other away from a marker, and the short ones that end the key. */
function keyLines(text: string, runs: Range[], marker: number): Range[] {
  const lines: Range[] = [];
  let last: Range = [marker, marker];
  for (const run of runs) {
    if (Math.max(run[0] - last[1], last[0] - run[1]) > MAX_GAP_IN_KEY) break;
    const value = text.slice(...run);
    const isLong = value.length >= 32 && /[A-Z]/.test(value);
    const isRandom = value.length >= 16 && (looksRandom(value) || /^(MI[A-I]|MH[cQ]|MC4|b3Bl)/.test(value));
    if (!(isRandom || (isLong && (lines.length > 0 || value.length >= 60)))) continue;
    last = run;
    lines.push(run);
  }
  if (lines.length === 0) return [];
  const end = Math.max(lines[0][1], last[1]);
  const closing = text.slice(end, end + MAX_GAP_IN_KEY).indexOf('--END ');
  const tail = closing < 0 ? [] : runsIn(text, end, end + closing);
  // Operators, comment leaders and the names of calls stand between the pieces of a key in code.
  return [...lines, ...tail.filter((run) => /[A-Za-z\d]/.test(text.slice(...run)) && !/[(.]/.test(text[run[1]]))];
}
