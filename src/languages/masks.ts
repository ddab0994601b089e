/** Spaces in place of `text`, with its line breaks kept. */
export function blank(text: string): string {
  return text.includes('\n') ? text.replace(/[^\n]/g, ' ') : ' '.repeat(text.length);
}

const RUST_ITEM_MACRO =
  /(?<=^[ \t]*)(?!quote|bitflags)[\w:]{5,}!(?=\s*\{\s*(?:(?:\/\/|#!?\[).*\n\s*)*(?:pub|fn|impl|struct|enum|trait|use|mod|const|static|type|unsafe|async)\b)/gm;

/** A macro that wraps items is read as an `extern` block, which holds items and adds no scope. */
export function maskRust(text: string): string {
  return text.replace(RUST_ITEM_MACRO, (macro) => 'extern'.padEnd(macro.length));
}

const DIRECTIVE = /^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|elifdef|elifndef|else|endif)\b(?:.*\\\r?\n)*.*/gm;

/**
 * Blanks conditional directives, so that every branch is read as plain code. Where a branch leaves a bracket open,
 * the branches are alternatives for one place, and only the first is kept.
 */
export function maskDirectives(text: string): string {
  const open: { branchStart: number; dropsRest: boolean }[] = [];
  let masked = '';
  for (const { 0: directive, 1: keyword, index } of text.matchAll(DIRECTIVE)) {
    const code = text.slice(masked.length, index);
    masked += (open.some(({ dropsRest }) => dropsRest) ? blank(code) : code) + blank(directive);
    const innermost = open.at(-1);
    if (keyword.startsWith('if'))
      open.push({ branchStart: masked.length, dropsRest: /^\s*#\s*if\s+0\b/.test(directive) });
    else if (keyword === 'endif') open.pop();
    else if (innermost) {
      innermost.dropsRest = !isBalanced(text.slice(innermost.branchStart, index));
    }
  }
  return masked + text.slice(masked.length);
}

function isBalanced(code: string): boolean {
  let depth = 0;
  for (const [token] of code.matchAll(/\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'\\?.'|[{}()]/g)) {
    if (token.length === 1) depth += '{('.includes(token) ? 1 : -1;
  }
  return depth === 0;
}

const MACRO = String.raw`[A-Z_][A-Z\d]*_[A-Z\d_]+`;
const ARGUMENTS = String.raw`\((?:[^()\n]|\([^()\n]*\))*\)`;
const C_NOISE = new RegExp(
  [
    // Alone on its line, after a finished statement: BEGIN_NAMESPACE
    String.raw`(?<=^[ \t]*)${MACRO}(?:${ARGUMENTS})?(?=[ \t]*(?:\/[/*].*)?\r?\n(?!\s*[{}),.|&+?:<=-]))`,
    // Before a type and a name: API int f(…), class API Name {
    String.raw`\b${MACRO}(?:${ARGUMENTS})?(?=[ \t]+(?:[\w:]+(?:<[^;{}()\n]*>)?[ \t*&]+[\w~(]|~|operator\b|(?:auto|void|int|bool|const|static|inline)\b))`,
    String.raw`(?<=\b(?:class|struct) )${MACRO}(?= \w+\s*[:{])`,
    // Between a type and a name: int WINAPI f(…)
    String.raw`(?<=^(?:static |extern )?(?!static|extern|const|inline|return)\w+[ *]+)[A-Z][A-Z\d_]{2,}(?= \w+\()`,
    // After a parameter list: void f() NOEXCEPT {
    String.raw`(?<=\)(?: const)? )${MACRO}(?=\s*(?:\{|->))`,
  ].join('|'),
  'gm',
);

/** Blanks conditional directives and the macros that stand where the grammar expects none. */
export function maskC(text: string): string {
  return maskDirectives(text).replace(C_NOISE, (macro, index: number, whole: string) =>
    /^\s*#/.test(whole.slice(whole.lastIndexOf('\n', index) + 1, index)) ? macro : blank(macro),
  );
}

const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"']){0,2000}(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/gi;
const NOT_CODE = /\stype\s*=\s*(?!["']?(?:module|(?:text|application)\/(?:javascript|typescript|babel|jsx))\b)\S/i;

/** Leaves only the code of `<script>` elements. */
export function onlyScripts(text: string): string {
  let masked = '';
  for (const { 1: tag, 2: code, index } of text.matchAll(COMMENT_OR_SCRIPT)) {
    if (tag && !NOT_CODE.test(tag)) masked += blank(text.slice(masked.length, index + tag.length)) + code;
  }
  return masked;
}
