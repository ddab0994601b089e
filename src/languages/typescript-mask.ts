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
