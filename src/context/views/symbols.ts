import { type Outline, type SymbolFact, TYPE_KINDS } from '../../languages/facts.ts';
import { groupBy } from '../../support/collections.ts';
import type { SourceText } from '../../workspace/source-text.ts';
import type { Facts } from '../document.ts';
import { keptRows, linesOf, noteRow, outlineRow, type Row } from '../rows.ts';

const DATA_KINDS = new Set<string>(['variable', 'constant', 'field', 'property']);
const MAX_SIGNATURE_LENGTH = 120;
const MAX_DECLARATION_LINES = 12;
const MODIFIERS = /^((export|public|pub|final|virtual|override|inline|open|readonly|sealed|synchronized) )+/;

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

/** Types and functions with their signatures. Data, and what is private, by name alone. */
export function signatureRows({ outline }: Facts, includePrivate: boolean | undefined): Row[] {
  const tree = new SymbolTree(outline);
  const rows: Row[] = [];
  let hidden = 0;
  const visit = (holder: SymbolFact | undefined, depth: number): void => {
    let names: SymbolFact[] = [];
    const flush = (): void => {
      if (names.length) rows.push(namesRow(names, depth));
      names = [];
    };
    for (const symbol of tree.under(holder)) {
      const isLeaf = tree.under(symbol).length === 0;
      if (symbol.isPrivate && isLeaf && !includePrivate) hidden++;
      else if (isLeaf && DATA_KINDS.has(symbol.kind)) names.push(symbol);
      else {
        flush();
        rows.push(outlineRow(symbol.line, symbol.endLine, shortSignature(symbol), depth));
        visit(symbol, depth + 1);
      }
    }
    flush();
  };
  visit(undefined, 0);
  return hidden ? [...rows, noteRow(`… ${hidden} private; mode=map names them`, Infinity)] : rows;
}

function shortSignature({ signature, name }: SymbolFact): string {
  const short = signature.replace(MODIFIERS, '');
  const nameEnd = short.indexOf(name) + name.length;
  if (!short.includes(name)) return name;
  if (short.length - nameEnd <= MAX_SIGNATURE_LENGTH) return short;
  const kept = short.slice(0, nameEnd + MAX_SIGNATURE_LENGTH);
  return `${kept.slice(0, Math.max(nameEnd, kept.lastIndexOf(',') + 1))}…`;
}

/** Neighbours on one row, which spans them all. */
function namesRow(symbols: SymbolFact[], depth: number): Row {
  const names = [...new Set(symbols.map(({ name }) => name))];
  return outlineRow(symbols[0].line, symbols[symbols.length - 1].endLine, names.join(', '), depth);
}

/** Every name with its span, one row for each holder. `within` limits it to the symbols that start in some lines. */
export function structureRows(outline: Outline, within: (symbol: SymbolFact) => boolean = () => true): Row[] {
  const tree = new SymbolTree(outline);
  const rows: Row[] = [];
  const visit = (holder: SymbolFact | undefined, depth: number): void => {
    let data: SymbolFact[] = [];
    const flush = (): void => {
      if (data.length) rows.push(namesRow(data, depth));
      data = [];
    };
    for (const symbol of tree.under(holder)) {
      const { line, endLine, kind, name, qualifiedName } = symbol;
      if (!within(symbol)) visit(symbol, depth);
      else if (DATA_KINDS.has(kind) && tree.under(symbol).length === 0) data.push(symbol);
      else {
        flush();
        const title = holder ? name : qualifiedName;
        const isPlain = !TYPE_KINDS.has(kind) && kind !== 'module';
        rows.push(outlineRow(line, endLine, isPlain ? title : `${kind} ${title}`, depth));
        visit(symbol, depth + 1);
      }
    }
    flush();
  };
  visit(undefined, 0);
  return rows;
}

/** Imports, exports and structure. */
export function mapRows({ outline, references }: Facts, source: SourceText): Row[] {
  const imports = new Set(references.imports.map(({ module }) => module).filter(Boolean));
  const exports = exportedNames(outline, source);
  return [
    ...(imports.size ? [noteRow(`imports: ${[...imports].join(', ')}`, 1)] : []),
    ...(exports.length ? [noteRow(`exports: ${exports.join(', ')}`, 1)] : []),
    ...structureRows(outline),
    ...(outline.hasSyntaxErrors ? [noteRow('Not all of it parsed; symbols may be missing.', Infinity)] : []),
  ];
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
  for (const { isPrivate, isLocal, doc, span, line, bodyStart, kind, endLine } of outline.symbols) {
    if (isPrivate || isLocal) continue;
    const headerEnd = bodyStart === undefined ? undefined : source.text.slice(span[0], bodyStart).trimEnd().length;
    const last = headerEnd === undefined ? endLine : source.lineAt(span[0] + headerEnd - 1);
    keep([
      source.lineAt(span[0]),
      DATA_KINDS.has(kind) ? line : Math.max(line, Math.min(last, line + MAX_DECLARATION_LINES)),
    ]);
    if (doc) keep(linesOf(source, doc));
  }
  return kept.includes(1) ? keptRows(source, (line) => kept[line] === 1) : structureRows(outline);
}
