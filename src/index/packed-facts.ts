import { type Outline, SYMBOL_KINDS, type SymbolFact } from '../languages/facts.ts';
import type { ImportFact } from '../languages/references.ts';
import type { PackedRows } from '../languages/rows.ts';

/**
 * A content's facts as they cross threads and are stored. Each part is read without the others. The texts are JSON
 * arrays, which take under half the room of objects and are parsed faster.
 */
export interface PackedFacts {
  imports: string;
  outline: string;
  rows: PackedRows;
}

/** 0 stands for a text that is absent, or the same as another. */
type Optional = string | 0;

type PackedSymbol = [
  name: string,
  qualifiedName: Optional,
  kind: number,
  parent: number,
  line: number,
  lines: number,
  start: number,
  length: number,
  signature: string,
  flags: number,
  bodyStart: number | null,
  docStart?: number,
  docEnd?: number,
];

type PackedOutline = [symbols: PackedSymbol[], sections: [line: number, endLine: number][], hasSyntaxErrors: number];

type PackedImport = [
  module: Optional,
  line: number,
  start: number,
  end: number,
  variant: string,
  name: Optional,
  alias: Optional,
  isExport: number,
];

const [PRIVATE, LOCAL, GUESSED] = [1, 2, 4];

export function packOutline({ symbols, sections, hasSyntaxErrors }: Outline): string {
  const packed: PackedOutline = [
    symbols.map(packSymbol),
    sections.map(({ line, endLine }) => [line, endLine]),
    hasSyntaxErrors ? 1 : 0,
  ];
  return JSON.stringify(packed);
}

export function unpackOutline(json: string): Outline {
  const [symbols, sections, hasSyntaxErrors] = JSON.parse(json) as PackedOutline;
  return {
    symbols: symbols.map(unpackSymbol),
    sections: sections.map((lines) => ({ line: lines[0], endLine: lines[1] })),
    hasSyntaxErrors: hasSyntaxErrors ? true : undefined,
  };
}

function packSymbol(symbol: SymbolFact): PackedSymbol {
  const { name, qualifiedName, line, span, doc, bodyStart } = symbol;
  const packed: PackedSymbol = [
    name,
    qualifiedName === name ? 0 : qualifiedName,
    SYMBOL_KINDS.indexOf(symbol.kind),
    symbol.parent,
    line,
    symbol.endLine - line,
    span[0],
    span[1] - span[0],
    symbol.signature,
    (symbol.isPrivate ? PRIVATE : 0) | (symbol.isLocal ? LOCAL : 0) | (symbol.isGuessed ? GUESSED : 0),
    bodyStart === undefined ? null : bodyStart - span[0],
  ];
  if (doc) packed.push(doc[0] - span[0], doc[1] - span[0]);
  return packed;
}

// Indexed, not destructured: until V8 has optimised the function, a pattern would step through an iterator.
function unpackSymbol(packed: PackedSymbol): SymbolFact {
  const start = packed[6];
  return {
    name: packed[0],
    qualifiedName: packed[1] === 0 ? packed[0] : packed[1],
    kind: SYMBOL_KINDS[packed[2]],
    parent: packed[3],
    line: packed[4],
    endLine: packed[4] + packed[5],
    span: [start, start + packed[7]],
    signature: packed[8],
    doc: packed.length > 11 ? [start + (packed[11] as number), start + (packed[12] as number)] : undefined,
    bodyStart: packed[10] === null ? undefined : start + packed[10],
    isPrivate: packed[9] & PRIVATE ? true : undefined,
    isLocal: packed[9] & LOCAL ? true : undefined,
    isGuessed: packed[9] & GUESSED ? true : undefined,
  };
}

export function packImports(imports: ImportFact[]): string {
  const packed = imports.map(({ module, line, span, variant, name, alias, isExport }, at): PackedImport => {
    const isRepeat = at > 0 && imports[at - 1].module === module;
    return [isRepeat ? 0 : module, line, span[0], span[1], variant, name ?? 0, alias ?? 0, isExport ? 1 : 0];
  });
  return JSON.stringify(packed);
}

export function unpackImports(json: string): ImportFact[] {
  let module = '';
  return (JSON.parse(json) as PackedImport[]).map((packed) => {
    if (packed[0] !== 0) module = packed[0];
    return {
      module,
      line: packed[1],
      span: [packed[2], packed[3]],
      variant: packed[4],
      name: packed[5] === 0 ? undefined : packed[5],
      alias: packed[6] === 0 ? undefined : packed[6],
      isExport: packed[7] ? true : undefined,
    };
  });
}
