const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.*)/;
const LOCK_FILE = /^diff --git .*(\.lock|[.-]lock\.(json|yaml)|\/go\.sum)$/;

/** Keeps every changed line with `context` lines around it, and counts the changes to lock files. */
export function trimDiff(lines: string[], context: number): string[] {
  const trimmed: string[] = [];
  let file = '';
  let lockChanges = 0;
  const endFile = (): void => {
    if (lockChanges) trimmed.push(`[${lockChanges} changed lines of a lock file not shown]`);
    lockChanges = 0;
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    const hunk = HUNK.exec(line);
    if (hunk) {
      const body = hunkBody(lines, at + 1, +(hunk[2] ?? 1), +(hunk[4] ?? 1));
      at += body.length;
      if (LOCK_FILE.test(file)) lockChanges += body.filter(isChange).length;
      else for (const kept of trimHunk(body, +hunk[1], +hunk[3], hunk[5], context)) trimmed.push(kept);
    } else if (line.startsWith('diff --git ')) {
      endFile();
      file = line;
      trimmed.push(line.replace(/^diff --git a\/(.+) b\/\1$/, 'diff $1'));
    } else if (line && !(file && /^(index \w+\.\.|--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/.test(line))) {
      trimmed.push(line);
    }
  }
  endFile();
  return trimmed;
}

/** Read by the header's counts, because a removed line such as `-- a/b` looks like a header itself. */
function hunkBody(lines: string[], start: number, oldCount: number, newCount: number): string[] {
  const body: string[] = [];
  for (let left = oldCount + newCount; left > 0 && start + body.length < lines.length; ) {
    // With `diff.suppressBlankEmpty`, an empty line of context lacks its space.
    const line = lines[start + body.length] || ' ';
    if (!/^[-+ \\]/.test(line)) break;
    left -= isChange(line) ? 1 : line.startsWith(' ') ? 2 : 0;
    body.push(line);
  }
  return body;
}

function trimHunk(body: string[], oldStart: number, newStart: number, scope: string, context: number): string[] {
  const trimmed: string[] = [];
  let [oldLine, newLine, isInGap] = [oldStart, newStart, true];
  for (const [at, line] of body.entries()) {
    const isShown = body.slice(Math.max(0, at - context), at + context + 1).some(isChange);
    if (isShown && isInGap) trimmed.push(`@@ -${oldLine} +${newLine} @@${trimmed.length ? '' : scope}`);
    if (isShown) trimmed.push(line);
    isInGap = !isShown;
    if (/^[- ]/.test(line)) oldLine++;
    if (/^[+ ]/.test(line)) newLine++;
  }
  return trimmed;
}

function isChange(line: string): boolean {
  return line.startsWith('+') || line.startsWith('-');
}
