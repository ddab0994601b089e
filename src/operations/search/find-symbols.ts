import * as z from 'zod';
import { lookUpSymbol } from '../../graph/lookup.ts';
import { SYMBOL_KINDS, type SymbolFact } from '../../languages/facts.ts';
import { similarNames } from '../../search/similar-names.ts';
import { findSymbols } from '../../search/symbol-search.ts';
import { searchText } from '../../search/text-search.ts';
import { fromRoot } from '../../workspace/jail.ts';
import { type PathFilter, pathFilter } from '../../workspace/path-filter.ts';
import type { OpenRepository } from '../call.ts';
import { unparsedNote, unsearchedNote } from '../coverage.ts';
import { type Draft, defineOperation } from '../operation.ts';
import { offset, pathScope, retrievalParameters } from '../parameters.ts';
import { lineRange, locationData, pageData, pageFooter } from '../render.ts';
import { hitData, hitsText, textHit } from './hits.ts';

const TEXT_MATCHES_SHOWN = 5;
const NAMES_SUGGESTED = 5;

export const findSymbolsOperation = defineOperation({
  name: 'find_symbols',
  command: 'symbols',
  toolset: 'navigate',
  description: 'List definitions by name.',
  purpose:
    'List all classes, find functions, methods, types, enums or constants whose names match, contain, start with ' +
    'or end in a prefix, suffix or wildcard. Is there a symbol named or called something like this, and where is ' +
    'it defined or declared?',
  followups: ['inspect_symbol'],
  input: z.object({
    pattern: z.string().min(1).max(256).describe('Part of a name, Class.method, or a glob such as get_*'),
    kind: z.enum(SYMBOL_KINDS).optional(),
    path: pathScope,
    limit: z.int().min(1).default(30),
    offset,
    ...retrievalParameters(4000),
  }),
  advertised: ['pattern', 'kind', 'path', 'limit', 'offset', 'repo_id'],
  positional: 'pattern',
  quotesRepository: true,
  async run({ pattern, kind, path, limit, offset, repo_id }, call) {
    const opened = await call.open(repo_id);
    const { snapshot, repository } = opened;
    const filter = path ? pathFilter(repository.root, path) : undefined;
    const matching = findSymbols(snapshot, pattern, { kind, filter });
    // A ref, `path:line` or `path:Class.method` names a symbol as it does everywhere else.
    const units =
      matching.length || kind || filter ? matching : lookUpSymbol(snapshot, fromRoot(repository.root, pattern));
    if (units.length === 0) return noSymbols(opened, pattern, filter);
    const found = units
      .slice(offset, offset + Math.min(limit, call.config.server.max_symbol_results))
      .map((unit) => ({ file: snapshot.fileOf(unit), symbol: snapshot.unit(unit).symbol as SymbolFact }));
    return {
      parts: found.length,
      render(shown) {
        const page = { offset, shown, total: units.length };
        const listed = found.slice(0, shown);
        const lines = listed.map(
          ({ file, symbol }) =>
            `${file.path}:${lineRange(symbol)} ${symbol.kind} ${symbol.qualifiedName}${symbol.isGuessed ? ' (by pattern)' : ''}`,
        );
        const symbols = listed.map(({ file, symbol }) => ({
          ...locationData(file.path, symbol, symbol),
          kind: symbol.kind,
          by_pattern: symbol.isGuessed,
        }));
        return {
          text: [...lines, ...pageFooter(page, 'symbols')].join('\n'),
          data: { symbols, ...pageData(page) },
          files: listed.map(({ file }) => file),
        };
      },
    };
  },
});

/** The name may be defined where Pith cannot see symbols, so the reply says where that is and shows the text. */
function noSymbols(opened: OpenRepository, pattern: string, filter: PathFilter | undefined): Draft {
  const similar = similarNames(opened.snapshot, pattern.trim()).slice(0, NAMES_SUGGESTED);
  const notes = [
    `No symbol matches.${similar.length ? ` Similar names: ${similar.join(', ')}.` : ''}`,
    ...unparsedNote(opened, filter),
    ...unsearchedNote(opened, filter),
  ];
  const literal = pattern.replace(/^\*+|\*+$/g, '') || pattern;
  const { matches, total, isTotalExact } = searchText(opened.snapshot, literal, {
    isRegex: false,
    limit: TEXT_MATCHES_SHOWN,
    filter,
  });
  const hits = matches.map((match) => textHit(opened, match, 'compact'));
  return {
    parts: hits.length,
    render(shown) {
      const listed = hits.slice(0, shown);
      const heading = total
        ? [
            `As text, ${shown} of ${total}${isTotalExact ? '' : '+'} matching lines (search_source with mode=exact has all):`,
          ]
        : [];
      return {
        text: [...notes, ...heading, ...hitsText(listed, false)].join('\n'),
        data: { symbols: [], total: 0, note: notes.join(' '), text_matches: listed.map((hit) => hitData(hit, false)) },
        files: listed.map(({ file }) => file),
      };
    },
  };
}
