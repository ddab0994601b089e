import * as z from 'zod';
import type { SymbolFact } from '../../languages/facts.ts';
import { PithError } from '../../support/error.ts';
import { readJailed } from '../../workspace/jail.ts';
import { defineOperation } from '../operation.ts';
import { offset, pathText, retrievalParameters } from '../parameters.ts';
import { lineRange, pageData, pageFooter } from '../render.ts';

export const getFileSkeleton = defineOperation({
  name: 'get_file_skeleton',
  toolset: 'navigate',
  description: "A file's signatures with their line spans.",
  input: z.object({ path: pathText, include_private: z.boolean().default(true), offset, ...retrievalParameters(4000) }),
  advertised: ['path', 'include_private', 'repo_id'],
  quotesRepository: true,
  async run({ path: requested, include_private, offset, repo_id }, call) {
    const { repository, snapshot, index } = await call.open(repo_id);
    const { path } = readJailed(repository.root, requested, call.config.index.max_file_bytes);
    const file = snapshot.fileAt(path);
    if (!file) {
      const reason = index.skipped().find((skipped) => skipped.path === path)?.reason ?? 'ignored';
      throw new PithError('not_indexed', `${path} is not indexed (${reason}).`);
    }
    const { symbols } = snapshot.outline(file);
    const depthOf = ({ parent }: SymbolFact): number => (parent < 0 ? 0 : 1 + depthOf(symbols[parent]));
    const lines = symbols
      .filter((symbol) => include_private || !(symbol.isPrivate || symbol.isLocal))
      .map((symbol) => `${' '.repeat(depthOf(symbol))}${lineRange(symbol)} ${symbol.signature}`);
    const heading = `${path} (${file.content.lineCount} lines${lines.length ? '' : ', no symbols known'})`;
    return {
      parts: Math.max(0, lines.length - offset),
      render(shown) {
        const page = { offset, shown, total: lines.length };
        const text = [heading, ...lines.slice(offset, offset + shown), ...pageFooter(page, 'symbols')].join('\n');
        return {
          text,
          data: { path, mode: 'signatures', text, version: file.hash.slice(0, 8), ...pageData(page) },
          files: [file],
        };
      },
    };
  },
});
