import { fenceUntrusted } from '../support/fence.ts';
import { maskSecrets } from '../support/secrets.ts';
import type { SourceText } from '../workspace/source-text.ts';

export interface LineRange {
  line: number;
  end_line: number;
}

export function sourceBlock(path: string, source: SourceText, { line, end_line }: LineRange): string {
  const lines = Array.from({ length: end_line - line + 1 }, (_, at) => `${line + at}: ${source.line(line + at)}\n`);
  return `${path}:${line}-${end_line}\n${lines.join('')}`;
}

export function textBlock(id: string, content: string): string {
  return maskSecrets(`${id}\n${content.trimEnd()}\n`);
}

/** The request, then the planned context. Without context, the request alone. */
export function promptFor(request: string, blocks: string[]): string {
  const context = `Context chosen for this request. Read further where it falls short.\n${fenceUntrusted(blocks.join(''))}`;
  return [maskSecrets(request), ...(blocks.length ? [context] : [])].join('\n\n');
}
