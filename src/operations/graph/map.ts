import type * as z from 'zod';
import { graphOf } from '../../graph/graph.ts';
import { rankForMap } from '../../graph/repo-map.ts';
import { parseQuery } from '../../search/query.ts';
import { rank } from '../../search/rank.ts';
import { groupBy } from '../../support/collections.ts';
import { clip, plural } from '../../support/text.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import type { Call } from '../call.ts';
import { unparsedNote } from '../coverage.ts';
import type { Draft } from '../operation.ts';
import { locationData } from '../render.ts';
import { keptBeside } from './kept.ts';
import { symbolAt } from './symbols.ts';
import type { mapInput } from './tools.ts';

const MIN_TOKENS_PER_SYMBOL = 6;
const QUERY_MATCHES = 40;
// Past the leading symbols, a name says enough.
const SYMBOLS_WITH_MEMBERS = 12;

export async function map(
  { query, path, format, include_tests, repo_id }: z.output<typeof mapInput>,
  call: Call,
): Promise<Draft> {
  const opened = await call.open(repo_id);
  const { snapshot, repository } = opened;
  const filter = path ? pathFilter(repository.root, path) : undefined;
  const matches = query
    ? rank(snapshot, parseQuery(query), { limit: QUERY_MATCHES, filter }).hits.map(({ unit }) => unit)
    : [];
  const limit = Math.ceil(call.budget / MIN_TOKENS_PER_SYMBOL);
  const keep = filter ? undefined : keptBeside(opened, 'map', call);
  const ranked = (includeTests: boolean): ReturnType<typeof rankForMap> =>
    rankForMap(graphOf(snapshot), { filter, includeTests, matches, limit, keep });
  const asAsked = await ranked(include_tests);
  // A path that holds nothing but tests asks for them.
  const { entries, total, unranked } = asAsked.total ? asAsked : await ranked(true);
  const rows = entries.map(({ unit, marks, members }, place) => {
    const [file, symbol] = [snapshot.fileOf(unit), symbolAt(snapshot, unit)];
    const isFull = format === 'full';
    const methods =
      isFull || place < SYMBOLS_WITH_MEMBERS * Math.max(1, call.budget / 1024)
        ? members().map((member) => symbolAt(snapshot, member))
        : [];
    const kind = symbol.kind === 'function' ? '' : `${symbol.kind} `;
    const head = isFull ? clip(symbol.signature, 160) : `${kind}${symbol.qualifiedName}${kind ? '' : '()'}`;
    const tail = isFull
      ? methods.map(({ line, signature }) => `\n  ${line} ${clip(signature, 160)}`).join('')
      : `${methods.length ? ':' : ''}${methods.map(({ name }) => ` ${name}`).join('')}`;
    const data = {
      ...locationData(file.path, symbol, symbol),
      kind: symbol.kind,
      marks,
      members: methods.map(({ name }) => name),
    };
    return {
      file,
      symbol,
      data,
      text: ` ${symbol.line} ${head}${marks.length ? ` [${marks.join('; ')}]` : ''}${tail}`,
    };
  });
  const notes = total
    ? []
    : ['No source file has symbols there. read_source lists a folder.', ...unparsedNote(opened, filter)];
  const unrankedNote = unranked ? [`Not ranked: the ${plural(unranked, 'file')} that are imported least.`] : [];
  return {
    parts: rows.length,
    render(shown) {
      const listed = rows.slice(0, shown);
      const byFile = groupBy(listed, ({ file }) => file);
      // A deep folder is written once, above its files.
      const byFolder = groupBy(byFile, ([file]) => /^([^/]+\/){3,}/.exec(file.path)?.[0] ?? file.path);
      const lines = [...byFolder].flatMap(([heading, files]) => {
        const folder = files.length > 1 ? heading : '';
        const ownLines = files.flatMap(([file, own]) => [
          `${folder && './'}${file.path.slice(folder.length)}`,
          ...own.map(({ text }) => text),
        ]);
        return folder ? [folder, ...ownLines] : ownLines;
      });
      const footer = shown < total ? [`${shown} of ${total} top-level symbols; narrow with path or query.`] : notes;
      return {
        text: [...lines, ...footer, ...unrankedNote].join('\n'),
        data: { symbols: listed.map(({ data }) => data), total, unranked_files: unranked || undefined },
        files: [...byFile.keys()],
        isCut: shown < total,
      };
    },
  };
}
