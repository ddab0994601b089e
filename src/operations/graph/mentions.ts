import { graphOf, type Link } from '../../graph/graph.ts';
import { importsOf } from '../../graph/imports.ts';
import { isKin, rulesFor } from '../../graph/languages/index.ts';
import { folderOf } from '../../graph/languages/paths.ts';
import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { symbolAtLine } from '../../index/units.ts';
import { termOf } from '../../index/words.ts';
import { roleOf } from '../../search/file-roles.ts';
import { escapeRegExp, plural } from '../../support/text.ts';
import type { Item, Section } from './listing.ts';
import { lineItem, symbolAt } from './symbols.ts';

const MAX_FILES = 60;
const MAX_LISTED = 12;
const COMMENT = /^\s*(\/\/|\/?\*|#\s|--\s)/;
const IMPORT = /^\s*(import|from|use|using)\b|^\s*(type )?[\w$]+( as \w+)?,?\s*$/;

/**
 * The lines of source that have a symbol's name where the graph has no site: `a || fallback`, `url.host.lower()`, a
 * re-export. Without them, a list of callers would pass for all that a rename has to touch.
 */
export function mentionsOf(
  snapshot: Snapshot,
  unit: number,
  traced: Link[],
  section: Section,
): { items: Item[]; notes: string[] } {
  const home = snapshot.fileOf(unit);
  const { name, qualifiedName, kind, isLocal } = symbolAt(snapshot, unit);
  if (kind === 'constructor') return { items: [], notes: [] };
  const isMember = name !== qualifiedName;
  const holders = isLocal || name.startsWith('#') ? [home] : filesHolding(snapshot, home, name);
  const advice = 'search_source mode=exact lists them.';
  if (holders.length > MAX_FILES)
    return { items: [], notes: [`Reads and re-exports of so common a name were not looked for; ${advice}`] };

  const tracedLines = new Set(traced.map(({ from, line }) => `${snapshot.fileOf(from).id}:${line}`));
  const users = new Set([home, ...traced.map(({ from }) => snapshot.fileOf(from))]);
  const before = isMember ? '(?<=\\.|->|::)' : '(?<![\\p{L}\\p{N}_$])';
  // A call is always a site, and has been traced to this symbol or to another.
  const pattern = new RegExp(`${before}${escapeRegExp(name)}(?![\\p{L}\\p{N}_$(]|<[^<>]*>\\()`, 'gu');
  const found = holders.flatMap((file) => {
    const source = snapshot.source(file);
    const { symbols } = snapshot.outline(file);
    const offsets = Array.from(source.text.matchAll(pattern), ({ index }) => index);
    const isInDoc = (at: number): boolean => symbols.some(({ doc }) => doc && doc[0] <= at && at < doc[1]);
    const lines = new Set(offsets.filter((at) => !isInDoc(at)).map((at) => source.lineAt(at)));
    const defines = (line: number): boolean => symbols.some((symbol) => symbol.line === line && symbol.name === name);
    const isNews = (line: number): boolean =>
      !tracedLines.has(`${file.id}:${line}`) &&
      !COMMENT.test(source.line(line)) &&
      !(users.has(file) && IMPORT.test(source.line(line))) &&
      !defines(line);
    const news = [...lines].filter(isNews);
    const isMeant = news.length > 0 && (isMember || users.has(file) || canSee(snapshot, file, home));
    return isMeant ? news.map((line) => ({ file, line })) : [];
  });
  const items = found.slice(0, MAX_LISTED).map(({ file, line }) => {
    const symbol = symbolAtLine(snapshot.outline(file), line)?.qualifiedName;
    return lineItem(snapshot, { file, line, name, symbol }, section);
  });
  const rest = found.length - items.length;
  return { items, notes: rest ? [`${plural(rest, 'more line')} with the name ${name}; ${advice}`] : [] };
}

function filesHolding(snapshot: Snapshot, home: IndexedFile, name: string): IndexedFile[] {
  const rules = rulesFor(home.language);
  const others = snapshot
    .filesWith(termOf(name))
    .filter((file) => file !== home && isKin(file, rules) && roleOf(file.path) === 'source');
  return [home, ...others];
}

/** In a file that cannot see `home`, the same word is some other variable. */
function canSee(snapshot: Snapshot, file: IndexedFile, home: IndexedFile): boolean {
  const model = graphOf(snapshot).model(file);
  if (model.rules.packages !== 'none' && folderOf(file.path) === folderOf(home.path)) return true;
  return importsOf(model).some((each) => each.paths.includes(home.path) || each.package !== undefined);
}
