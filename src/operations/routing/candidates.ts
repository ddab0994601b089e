import { sourceBlock, textBlock } from '../../routing/prompt.ts';
import { PithError } from '../../support/error.ts';
import { decodeText } from '../../support/text.ts';
import { readJailed } from '../../workspace/jail.ts';
import { SourceText } from '../../workspace/source-text.ts';
import type { Call } from '../call.ts';
import { type GivenCandidate, idOf } from './parameters.ts';

/** Returns what gives a candidate's text as it would stand in a prompt: its own content, else its lines on disk. */
export function blockReader(call: Call, repoId: string | undefined): (candidate: GivenCandidate) => string {
  const sources = new Map<string, SourceText>();
  return (candidate) => {
    const id = idOf(candidate);
    if (candidate.content !== undefined) return textBlock(id, candidate.content);
    // The text form of `discover_context` shows only ids, which are locations.
    const [, idPath, idLine, idEnd] = (!candidate.path && /^(.+):([1-9]\d*)-(\d+)?$/.exec(id)) || [];
    const path = candidate.path ?? idPath;
    if (!path) throw new PithError('invalid_argument', `The candidate "${id}" has neither content nor a path.`);
    let source = sources.get(path);
    if (!source) {
      const { bytes } = readJailed(call.repositories.find(repoId).root, path, call.config.index.max_file_bytes);
      source = new SourceText(decodeText(bytes));
      sources.set(path, source);
    }
    if (source.text.includes('\0')) throw new PithError('invalid_argument', `${path} is a binary file.`);
    const line = candidate.line ?? Number(idLine ?? 1);
    const end_line = Math.min(candidate.end_line ?? Number(idEnd ?? Infinity), source.lineCount);
    if (line > Math.max(1, end_line)) {
      throw new PithError('invalid_argument', `The candidate "${id}" names no lines: ${path} has ${source.lineCount}.`);
    }
    return sourceBlock(path, source, { line, end_line });
  };
}
