import { type Outline, type SymbolFact, TYPE_KINDS } from '../../languages/facts.ts';
import { groupBy, sum } from '../../support/collections.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import type { Facts } from '../document.ts';
import { keptRows, linesOf, noteRow, outlineRow, type Row } from '../rows.ts';
import type { TestBlock } from '../test-blocks.ts';

const DATA_KINDS = new Set<string>(['variable', 'constant', 'field', 'property']);
const MAX_SIGNATURE_LENGTH = 120;
const MAX_DECLARATION_LINES = 12;
const NAMES_PER_ROW = 16;
/** Signatures that are this long in all, and this share of their file, are no summary of it. */
const DENSE_LENGTH = 4000;
const DENSE_SHARE = 0.15;
const SHORT_LINES = 8;
/** Modifiers that change nothing for a caller, and generic constraints. */
const NOISE = /^((export|public|pub|final|virtual|override|inline|open|readonly|sealed|synchronized) )+| where( .*)?$/g;

/** The symbols that other code can name, as a tree. */
class SymbolTree {
  private readonly children: Map<SymbolFact | undefined, SymbolFact[]>;

  constructor({ symbols }: Outline) {
    const listed = symbols.filter(({ isLocal }) => !isLocal);
    const holderOf = ({ parent }: SymbolFact): SymbolFact | undefined =>
      symbols[parent]?.isLocal ? holderOf(symbols[parent]) : symbols[parent];
    // A module wrapped in one function, or a file of tests, has nothing but local symbols.
    this.children = listed.length > 1 ? groupBy(listed, holderOf) : groupBy(symbols, ({ parent }) => symbols[parent]);
  }

  under(symbol?: SymbolFact): SymbolFact[] {
    return this.children.get(symbol) ?? [];
  }
}

/** How an outline shows its symbols. */
interface Style {
  /** What a symbol holds is listed even if the symbol is not. */
  lists(symbol: SymbolFact, isLeaf: boolean): boolean;
  /** Whether a symbol that holds no other shares a row with such neighbours, by name alone. */
  isMinor(symbol: SymbolFact): boolean;
  title(symbol: SymbolFact, hasHolder: boolean): string;
}

function outlineRows(outline: Outline, style: Style): Row[] {
  const tree = new SymbolTree(outline);
  const rows: Row[] = [];
  const visit = (holder: SymbolFact | undefined, depth: number): void => {
    let run: SymbolFact[] = [];
    const flush = (): void => {
      const [first] = run;
      if (!first) return;
      const others = run.length > 1 ? ` (+${run.length - 1} so named)` : '';
      const names = [...new Set(run.map(({ name }) => name))].join(', ');
      const isMinor = style.isMinor(first) && tree.under(first).length === 0;
      const text = isMinor ? names : style.title(first, !!holder) + others;
      rows.push(outlineRow(first.line, run[run.length - 1].endLine, text, depth));
      run = [];
    };
    for (const symbol of tree.under(holder)) {
      const isLeaf = tree.under(symbol).length === 0;
      const isListed = style.lists(symbol, isLeaf);
      const joins = (first: SymbolFact): boolean =>
        style.isMinor(first) ? style.isMinor(symbol) && run.length < NAMES_PER_ROW : first.name === symbol.name;
      if (!isLeaf || !isListed || (run[0] && !joins(run[0]))) flush();
      if (isListed) run.push(symbol);
      if (isLeaf) continue;
      flush();
      visit(symbol, depth + Number(isListed));
    }
    flush();
  };
  visit(undefined, 0);
  return rows;
}

function isData({ kind }: SymbolFact): boolean {
  return DATA_KINDS.has(kind);
}

function isShort(symbol: SymbolFact): boolean {
  return isData(symbol) || symbol.endLine - symbol.line < SHORT_LINES;
}

function nameOf({ kind, name, qualifiedName }: SymbolFact, hasHolder: boolean): string {
  const title = hasHolder ? name : qualifiedName;
  return TYPE_KINDS.has(kind) || kind === 'module' ? `${kind} ${title}` : title;
}

function shortSignature({ signature, name }: SymbolFact): string {
  const short = signature.replace(NOISE, '');
  if (!short.includes(name)) return name;
  const nameEnd = short.indexOf(name) + name.length;
  if (short.length - nameEnd <= MAX_SIGNATURE_LENGTH) return short;
  const kept = short.slice(0, nameEnd + MAX_SIGNATURE_LENGTH);
  return `${kept.slice(0, Math.max(nameEnd, kept.lastIndexOf(',') + 1))}…`;
}

/** Types and functions with their signatures, and data by name. */
export function signatureRows({ outline }: Facts, source: SourceText, includePrivate = false): Row[] {
  const lists = ({ isPrivate }: SymbolFact, isLeaf: boolean): boolean => includePrivate || !isPrivate || !isLeaf;
  let rows = outlineRows(outline, { lists, isMinor: isData, title: shortSignature });
  const length = sum(rows.map(({ label, text }) => 2 * label.length + text.length));
  if (length > Math.max(DENSE_LENGTH, source.text.length * DENSE_SHARE)) {
    const note = noteRow('Mostly declarations, so names only; mode=reference has them whole.', 1);
    rows = [note, ...outlineRows(outline, { lists, isMinor: isShort, title: nameOf })];
  }
  const hidden = includePrivate ? 0 : outline.symbols.filter(({ isPrivate, isLocal }) => isPrivate && !isLocal).length;
  return hidden ? [...rows, noteRow(`… ${hidden} private; mode=map names them`, Infinity)] : rows;
}

/** Names and spans. */
function structureRows(outline: Outline): Row[] {
  return outlineRows(outline, { lists: () => true, isMinor: isData, title: nameOf });
}

/** The names around the source that a view shows. */
export function remainderRows(outline: Outline, isShown: (symbol: SymbolFact) => boolean): Row[] {
  return outlineRows(outline, { lists: (symbol) => !isShown(symbol), isMinor: isShort, title: nameOf });
}

/** Imports, exports and structure. */
export function mapRows({ outline, imports }: Facts, source: SourceText): Row[] {
  const modules = new Set(imports.map(({ module }) => module).filter(Boolean));
  const exports = exportedNames(outline, source);
  return [
    ...(modules.size ? [noteRow(`imports: ${[...modules].join(', ')}`, 1)] : []),
    ...(exports.length ? [noteRow(`exports: ${exports.join(', ')}`, 1)] : []),
    ...structureRows(outline),
    ...(outline.hasSyntaxErrors ? [noteRow('Not all of it parsed; symbols may be missing.', Infinity)] : []),
  ];
}

/** Sets a file's tests among the rows of its outline, each row as deep as the tests around it. */
export function withTests(rows: Row[], tests: TestBlock[], { symbols }: Outline): Row[] {
  if (tests.length === 0) return rows;
  const named = new Set(symbols.map(({ line }) => line));
  const entries = [
    ...rows.map((row) => ({ row, endLine: 0 })),
    ...tests
      .filter(({ line }) => !named.has(line))
      .map(({ line, endLine, title }) => ({ row: outlineRow(line, endLine, title), endLine })),
  ];
  let ends: number[] = [];
  return entries
    .sort((a, b) => a.row.line - b.row.line)
    .map(({ row, endLine }) => {
      ends = ends.filter((end) => end >= row.line);
      const label = row.label && ' '.repeat(ends.length) + row.label;
      ends.push(endLine);
      return { ...row, label };
    });
}

/** What a file lists or marks as exported; in a file that marks nothing, its top-level names that are not private. */
function exportedNames({ symbols }: Outline, { text }: SourceText): string[] {
  const lists = text.matchAll(
    /^(?:export (?:type )?|module\.exports = )\{([\w$\s,]*)\}|^__all__ \+?= [[(]([\w\s,'"]*)[\])]|^(?:export default|module\.exports =) ([\w$]+);?$|^(?:module\.)?exports\.([\w$]+) =/gm,
  );
  const listed = [...lists].flatMap(
    (match) =>
      match
        .slice(1)
        .join('')
        .match(/[\w$]+(?=['"]?\s*(,|$))/g) ?? [],
  );
  const outermost = symbols.filter(
    ({ parent, isLocal }) => !isLocal && (parent < 0 || symbols[parent].kind === 'module'),
  );
  const marked = outermost.filter(
    ({ signature, kind }) => kind !== 'method' && /^(export|pub|public) /.test(signature),
  );
  const implied = outermost.filter(
    ({ isPrivate, kind }) => !isPrivate && !/method|module|element|selector|heading|extension/.test(kind),
  );
  const names = [...(listed.length || marked.length ? marked : implied).map(({ name }) => name), ...listed];
  return [...new Set(names)];
}

/** Each public symbol's doc comment and declaration, as they stand in the file. */
export function referenceRows({ outline }: Facts, source: SourceText): Iterable<Row> {
  const kept = new Uint8Array(source.lineCount + 1);
  const keep = ([first, last]: [number, number]): unknown => kept.fill(1, first, last + 1);
  for (const { isPrivate, isLocal, doc, span, line, bodyStart, kind, endLine, name } of outline.symbols) {
    if (isPrivate || isLocal) continue;
    const headerEnd = bodyStart === undefined ? undefined : source.text.slice(span[0], bodyStart).trimEnd().length;
    const last = headerEnd === undefined ? endLine : source.lineAt(span[0] + headerEnd - 1);
    keep([
      source.lineAt(span[0]),
      DATA_KINDS.has(kind) ? line : Math.max(line, Math.min(last, line + MAX_DECLARATION_LINES)),
    ]);
    // A typedef has its name at its end.
    const nameAt = source.text.slice(source.offsetOf(line), span[1]).indexOf(name);
    if (nameAt >= 0) kept[source.lineAt(source.offsetOf(line) + nameAt)] = 1;
    if (doc) keep(linesOf(source, doc));
  }
  return kept.includes(1) ? keptRows(source, (line) => kept[line] === 1) : structureRows(outline);
}
