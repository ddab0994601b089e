/** Spaces in place of `text`, with its line breaks kept. */
function blank(text: string): string {
  return text.includes('\n') ? text.replace(/[^\n]/g, ' ') : ' '.repeat(text.length);
}

/** For grammars that look ahead to the next code at each line of comment: a very long run is read as one line. */
export function joiningComments(leader: string): (text: string) => string {
  const run = new RegExp(String.raw`^(?:[ \t]*${leader}.*\r?\n){300,5000}`, 'gm');
  return (text) => text.replace(run, (lines) => lines.replace(/[\r\n](?!$)/g, ' '));
}

const TYPE_PARAMETERS = /^[ \t]+(?=<\s*(?:const )?[A-Z]\w*(?:\s+extends\b|\s*[,=]|>\())/gm;
const LOOK_BACK = 4000;

/**
 * The grammar reads `<T>(…)` at the start of a line as type arguments of the line before, and then loses the rest of
 * the file. A semicolon in the indent ends the earlier signature.
 */
export function maskTypeScript(text: string): string {
  return text.replace(TYPE_PARAMETERS, (indent, at: number) => {
    const lines = text.slice(Math.max(0, at - LOOK_BACK), at).split('\n');
    const previous = lines.findLast((line) => !/^\s*(\/\/|\/?\*|$)/.test(line)) ?? '';
    return /(?<!=)[\w>\])}'"]\s*$/.test(previous) ? `;${indent.slice(1)}` : indent;
  });
}

const RUST_ITEM_MACRO =
  /\b(?<=^[ \t]*)(?!quote|bitflags)[\w:]{5,}!(?=\s*\{\s*(?:(?:\/\/|#!?\[).*\n\s*)*(?:pub|fn|impl|struct|enum|trait|use|mod|const|static|type|unsafe|async)\b)/gm;

const RUST_MACRO_CALL = /\b(?!(?:matches|quote\w*|parse_quote|stringify|cfg)!)\w+!(?=\()|\bvec!(?=\[)/g;
const RUST_TOKEN = /"(?:\\[\s\S]|[^"\\])*"|'\\?.'|\/\/.*|=>|[\w:>]\(|\w: |[,(] ?[%?]|[()[\]{};$#]/g;
const MAX_MACRO_CALL_LENGTH = 2000;

/**
 * A macro that wraps items is read as an `extern` block, which holds items and adds no scope. One whose arguments are
 * expressions with calls in them is read as a call.
 */
export function maskRust(text: string): string {
  return text
    .replace(RUST_ITEM_MACRO, (macro) => 'extern'.padEnd(macro.length))
    .replace(RUST_MACRO_CALL, (macro, index: number) => {
      if (!holdsCalls(text.slice(index + macro.length, index + MAX_MACRO_CALL_LENGTH))) return macro;
      return macro === 'vec!' ? blank(macro) : `${macro.slice(0, -1)} `;
    });
}

/** Whether the brackets that `code` starts with hold a call, and nothing that only a macro accepts. */
function holdsCalls(code: string): boolean {
  let [depth, hasCall] = [0, false];
  for (const [token] of code.matchAll(RUST_TOKEN)) {
    if (/^["'/]/.test(token)) continue;
    hasCall ||= /^.\($/.test(token);
    if (/[([{]$/.test(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 1 || /[$#]/.test(token)) return false;
    if (depth === 0) return hasCall;
  }
  return false;
}

const NOT_C_CODE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|"(?:\\.|[^"\\\n])*"?|'\\?.'|^[ \t]*#(?:.*\\\r?\n)*.*/gm;
export const DIRECTIVE =
  /^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|elseif|elifdef|elifndef|else|endif)\b(?:\\\r?\n|\/\/.*|\/\*[\s\S]{0,2000}?\*\/|.)*/gm;

/**
 * Blanks conditional directives, so that every branch is read as plain code. Where a branch leaves a bracket open,
 * the branches are alternatives for one place, and only the first is kept.
 */
export function maskDirectives(text: string): string {
  const open: { start: number; isDropped: boolean; dropsRest: boolean }[] = [];
  // Kept in pieces: a slice of a growing string copies all of it.
  const pieces: string[] = [];
  let end = 0;
  for (const { 0: directive, 1: keyword, index } of text.matchAll(DIRECTIVE)) {
    const code = text.slice(end, index);
    pieces.push(open.some(({ isDropped }) => isDropped) ? blank(code) : code, blank(directive));
    end = index + directive.length;
    const branch = keyword.startsWith('if') ? undefined : open.pop();
    if (keyword === 'endif') continue;
    const dropsRest =
      branch !== undefined &&
      (branch.dropsRest || (!branch.isDropped && !isBalanced(pieces.slice(branch.start).join(''))));
    open.push({ start: pieces.length, isDropped: dropsRest || /if\s+0\s*($|\/)/.test(directive), dropsRest });
  }
  return pieces.join('') + text.slice(end);
}

function isBalanced(code: string): boolean {
  let depth = 0;
  for (const [bracket] of code.replace(NOT_C_CODE, '').matchAll(/[{}()]/g)) depth += '{('.includes(bracket) ? 1 : -1;
  return depth === 0;
}

const MACRO = String.raw`\b[A-Z_][A-Z\d]*_[A-Z\d_]+\b(?: *\((?:[^()\n]|\([^()\n]*\))*\))?`;
const STRAY_MACRO = new RegExp(
  [
    // Alone on its line, where a statement or a member could start: BEGIN_NAMESPACE
    String.raw`${MACRO}(?=[ \t\r]*$)(?<=(?:[;{}]|\w:|(?<![\s\S])|^[ \t]*${MACRO}[ \r]*\n)\s*${MACRO})(?!\s*[{),.|&+?:<=;-])`,
    // Before a declaration: API int f(…), class API Name {
    String.raw`${MACRO}(?=[ \t]+(?:[\w:]+(?:<[^;{}()\n]*>)?[ \t*&]+[\w~(]|~|(?:operator|auto|void|int|bool|const|static|inline)\b))`,
    String.raw`(?<=\b(?:class|struct) )${MACRO}(?= \w+\s*[:{<])`,
    String.raw`^[A-Z]{3,}(?= (?:static|inline|extern)\b)`,
    // Before a constructor: INLINE Name(int a) : a_(a) {}
    String.raw`${MACRO}(?= \w+\([^;{}]{0,300}\)\s*:\s)`,
    // A calling convention: int WINAPI f(…), int (WINAPI *f)(…)
    String.raw`\b(?<=^(?:static |extern )?(?!static|extern|const|inline|return)\w+[ *]+)[A-Z][A-Z\d_]{2,}(?= \w+\()`,
    String.raw`(?<=\()[A-Z_]{4,}(?= ?\* ?\w+\)\s*\()`,
    // After a parameter list: void f() NOEXCEPT {
    String.raw`${MACRO}(?=\s*(?:\{|->))(?<=\)(?: const)?\s+${MACRO})(?<!\b(?:if|for|while) ?\(.{0,300}\s*\S.{0,200})`,
  ].join('|'),
  'gm',
);
// EXPORT(int f(void)) {
const WRAPPED_SIGNATURE = /^([A-Z][A-Z\d_]+\()(\w[\w *]*[ *]\w+\([^(){};]*\))\)(?=\s*[{;])/gm;
const LONG_DEFINE = /^[ \t]*#[ \t]*define\b(?:.*\\\r?\n)+.*/gm;

/** Blanks conditional directives and the macros that stand where the grammar expects none. */
export function maskC(original: string): string {
  // To the grammar, a comment ends a definition.
  const text = maskDirectives(original)
    .replace(LONG_DEFINE, (define) => define.replace(/\/[/*]/g, '  '))
    .replace(WRAPPED_SIGNATURE, (_, macro: string, signature: string) => `${blank(macro)}${signature} `);
  let masked = '';
  for (const { 0: macro, index } of text.replace(NOT_C_CODE, blank).matchAll(STRAY_MACRO)) {
    masked += text.slice(masked.length, index) + blank(macro);
  }
  return masked + text.slice(masked.length);
}

/** The grammar stumbles over words that start with `#`, so they become plain names. */
export function maskSwift(text: string): string {
  return maskDirectives(text).replace(/#(?:un)?available\([^()\n]*\)|#(?=[a-z]\w)/g, (word) => '_'.repeat(word.length));
}

/**
 * The grammar ends a statement before any word that starts like `else`, as in `a eq b`, and fails to end one before
 * a bracket or a constructor. It misreads `when` guards, `$$` strings, `: I by x {` and receivers such as `T?.()` and `A.B.()`.
 */
export function maskKotlin(text: string): string {
  return text
    .replace(/e(?<=[\w)\]}"!] +e)(?!(?:lse|num|xpect|xternal)\b)/g, 'E')
    .replace(
      /if (?<=^[ \t]*is [\w.<>*, ]{1,200} if ).{0,300}(?= ->)|(?<=[ (])\${1,4}(?=")|by (?<= : .{0,200} by )\w+(?= \{)|\?(?=\.\(\))/gm,
      blank,
    )
    .replace(/\.(?=(?:\w+\.){1,4}\([\w, <>*?]*\) ->)/g, '_')
    .replace(/ (?=\(.{0,200} -> |constructor\(.{0,300}: this\()(?<=[\w)}"]\s*\n *)/g, ';');
}

// These name a routine with its parameters, which reads as a call.
const SQL_ROUTINE_MENTION =
  /^(?:alter|drop|(?:grant|revoke|comment)\b.{0,80}? on) (?:function|procedure|aggregate) .*;/gim;

/** psql's commands become comments, with a mark on those that include a file. */
export function maskSql(text: string): string {
  return text
    .replace(SQL_ROUTINE_MENTION, blank)
    .replace(/^\\(\w+)[ \t]/gm, (command, name: string) =>
      (/^(ir?|include(_relative)?)$/.test(name) ? '--<' : '--').padEnd(command.length),
    );
}

/**
 * The grammar cannot read a `$` that ends a string, a path that starts with a variable, a `switch` label in double
 * quotes, or an attribute on a type.
 */
export function maskPowerShell(text: string): string {
  return text
    .replace(/\$(?=")|\$(?<=[\w.-] +\$)(?=[\w:]+(?:\\|\/[a-z.]))/gi, '_')
    .replace(/"(?<=^[ \t]*").*"(?=[ \t]*\{)/gm, (label) => `'${blank(label.slice(2))}'`)
    .replace(/^[ \t]*\[[\w.]+\(.*\)\](?=\s*(?:enum|class)\b)/gim, blank);
}

const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"']){0,2000}(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/gi;
const DATA_SCRIPT = /\stype\s*=\s*(?!["']?(?:module|(?:text|application)\/(?:javascript|typescript|babel|jsx))\b)\S/i;

/** Leaves only the code of `<script>` elements. */
export function onlyScripts(text: string): string {
  let masked = '';
  for (const { 1: tag, 2: code, index } of text.matchAll(COMMENT_OR_SCRIPT)) {
    if (tag && !DATA_SCRIPT.test(tag)) masked += blank(text.slice(masked.length, index + tag.length)) + code;
  }
  return masked + blank(text.slice(masked.length));
}
