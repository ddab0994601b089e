import { clip, plural } from '../../support/text.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import { noteRow, outlineRow, type Row } from '../rows.ts';

interface Pattern {
  line: number;
  lastLine: number;
  count: number;
  severity: number;
}

const SHOWN_PATTERNS = 40;
const MAX_PATTERNS = 50_000;
const JUDGED_LENGTH = 240;

function severityOf(text: string): number {
  if (/\b(fatal|panic|critical|error|fail(ed|ure)?|traceback)\b|exception\b|\werror:/i.test(text)) return 2;
  return /\bwarn(ing)?\b/i.test(text) ? 1 : 0;
}

/** Lines that differ only in their numbers count as one. Errors are chosen first, then warnings, then what is frequent. */
export function logRows(source: SourceText): Row[] {
  const patterns = new Map<string, Pattern>();
  for (let line = 1; line <= source.lineCount; line++) {
    const text = source.line(line).slice(0, JUDGED_LENGTH);
    const key = text.replace(/\b[a-f]*\d[\da-f-]*|\d+/gi, '0').trim();
    const pattern = patterns.get(key);
    if (pattern) [pattern.count, pattern.lastLine] = [pattern.count + 1, line];
    else if (key) {
      const severity = severityOf(text);
      if (patterns.size < MAX_PATTERNS * (1 + severity))
        patterns.set(key, { line, lastLine: line, count: 1, severity });
    }
  }
  const ranked = [...patterns.values()].sort((a, b) => b.severity - a.severity || b.count - a.count || b.line - a.line);
  const shown = ranked.slice(0, SHOWN_PATTERNS);
  if (!shown.some(({ line }) => line === source.lineCount) && source.lineCount > 0) {
    shown.push({ line: source.lineCount, lastLine: source.lineCount, count: 1, severity: 0 });
  }
  const rows = shown
    .sort((a, b) => a.line - b.line)
    .map(({ line, lastLine, count }) => {
      const text = clip(source.line(line), JUDGED_LENGTH);
      return outlineRow(line, lastLine, count > 1 ? `(${count} like this) ${text}` : text);
    });
  const rest = ranked.slice(SHOWN_PATTERNS);
  const errors = rest.filter(({ severity }) => severity === 2).length;
  const note = `… ${plural(rest.length, 'more kind')} of line, ${errors} of them errors`;
  return rest.length ? [...rows, noteRow(note, Infinity)] : rows;
}
