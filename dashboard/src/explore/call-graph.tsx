import { Graph, layout } from '@dagrejs/dagre';
import { Background, Controls, type Edge, Handle, MarkerType, type Node, Position, ReactFlow } from '@xyflow/react';
import { inTurns } from '../../../src/support/collections.ts';
import '@xyflow/react/dist/style.css';
import { Crosshair } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { roleOf } from '../../../src/search/file-roles.ts';
import { useTool } from '../api.ts';
import { Button, Select } from '../ui/controls.tsx';
import { Card, Empty, Loaded } from '../ui/layout.tsx';
import { ReplyText } from './reply-text.tsx';
import { type Place, Source } from './source.tsx';

interface End {
  repo_id?: string;
  path: string;
  symbol: string | null;
}

interface Slice {
  symbol: Place | null;
  candidates?: Place[];
  edges: { from: End; to: End; line: number; confidence: number }[];
  unresolved: unknown[];
  note?: string;
  omitted: { edges?: number };
}

interface Props {
  repoId: string;
  symbol: string;
  onFocus(symbol: string): void;
}

type SymbolNode = Node<{ end: End; isRoot: boolean; onOpen(): void; onFocus(): void }>;

const SIZE = { width: 250, height: 46 };
const MAX_NODES = 40;
const SURE = 0.8;
const NODE_TYPES = { symbol: SymbolBox };
const DEPTHS = ['1', '2', '3'].map((depth) => [depth, `Depth ${depth}`] as const);

export default function CallGraph({ repoId, symbol, onFocus }: Props): ReactNode {
  const [depth, setDepth] = useState('1');
  const [withTests, setWithTests] = useState(false);
  // Cut here and not by the tool, where hidden tests would use up the room.
  const args = { repo_id: repoId, symbol_id: symbol, depth: Number(depth), max_tokens: 16_000 };
  const reply = useTool<Slice>('get_impact_slice', args);
  return (
    <Loaded query={reply}>
      {({ structured: slice, text }) =>
        slice.symbol ? (
          <Card
            title={slice.symbol.symbol ?? symbol}
            note={`Callers on the left, callees on the right, ${MAX_NODES} at most. Dashed calls are less certain.${slice.unresolved.length ? ` Unresolved, and not drawn: ${slice.unresolved.length}.` : ''}`}
            actions={
              <>
                <label className="row">
                  <input type="checkbox" checked={withTests} onChange={({ target }) => setWithTests(target.checked)} />
                  {`Calls from tests (${slice.edges.filter(isFromTest).length})`}
                </label>
                <Select label="Depth" value={depth} options={DEPTHS} onChange={setDepth} />
              </>
            }
          >
            <Drawing
              key={`${symbol} ${depth} ${withTests}`}
              slice={withTests ? slice : withoutTests(slice)}
              repoId={repoId}
              onFocus={onFocus}
            />
            <details>
              <summary className="muted">What the agent gets</summary>
              <ReplyText text={text} />
            </details>
          </Card>
        ) : slice.candidates?.length ? (
          <Card title="Which one?" note="No single symbol has that name.">
            {slice.candidates.map(({ path, line, symbol }) => (
              <Button key={`${path}:${line}`} className="place" onClick={() => onFocus(`${path}:${line}`)}>
                <strong>{symbol}</strong>
                <span>{`${path}:${line}`}</span>
              </Button>
            ))}
          </Card>
        ) : (
          <Empty title="No such symbol">{text}</Empty>
        )
      }
    </Loaded>
  );
}

function isFromTest({ from }: Slice['edges'][number]): boolean {
  return roleOf(from.path) === 'test';
}

/** A test's own graph stays whole. */
function withoutTests(slice: Slice): Slice {
  if (roleOf(slice.symbol?.path ?? '') === 'test') return slice;
  return { ...slice, edges: slice.edges.filter((edge) => !isFromTest(edge)) };
}

function Drawing({ slice, repoId, onFocus }: Omit<Props, 'symbol'> & { slice: Slice }): ReactNode {
  const [opened, setOpened] = useState<End & { line?: number }>();
  const { nodes, edges, leftOut } = useMemo(() => arrange(slice, setOpened, onFocus), [slice, onFocus]);
  const notes = [leftOut > 0 && `${leftOut} more calls are not drawn.`, slice.note].filter(Boolean);
  return (
    <>
      {notes.length > 0 && <p className="banner info">{notes.join(' ')}</p>}
      <div className="graph">
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          fitView
          fitViewOptions={{ minZoom: 0.75, maxZoom: 1 }}
          minZoom={0.2}
          nodesConnectable={false}
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          onEdgeClick={(_, { data }) => setOpened(data?.site)}
        >
          <Background />
          <Controls showInteractive={false} />
        </ReactFlow>
        {opened && <Definition end={opened} repoId={opened.repo_id ?? repoId} onClose={() => setOpened(undefined)} />}
      </div>
    </>
  );
}

/** An edge names its ends without their lines, so a symbol is looked up when it is opened. */
function Definition(props: { end: End & { line?: number }; repoId: string; onClose(): void }): ReactNode {
  const { end, repoId, onClose } = props;
  const lookup = end.symbol && !end.line ? { repo_id: repoId, symbol_id: nameOf(end), depth: 0 } : undefined;
  const { data, isLoading } = useTool<Slice>('get_impact_slice', lookup);
  const place = data?.structured.symbol ?? data?.structured.candidates?.[0] ?? { path: end.path, line: end.line ?? 1 };
  return !isLoading && <Source repoId={repoId} place={place} onClose={onClose} />;
}

function SymbolBox({ data: { end, isRoot, onOpen, onFocus } }: Pick<SymbolNode, 'data'>): ReactNode {
  return (
    <div className={isRoot ? 'symbol root' : 'symbol'}>
      <Handle type="target" position={Position.Left} />
      <Button className="place" title={nameOf(end)} onClick={onOpen}>
        <strong>{end.symbol ?? '(top level)'}</strong>
        <span>{end.repo_id ? `${end.repo_id}: ${end.path}` : end.path}</span>
      </Button>
      {!isRoot && end.symbol && !end.repo_id && (
        <Button className="quiet" title="Centre on it" aria-label={`Centre on ${end.symbol}`} onClick={onFocus}>
          <Crosshair />
        </Button>
      )}
      <Handle type="source" position={Position.Right} />
    </div>
  );
}

function nameOf({ path, symbol }: End): string {
  return symbol ? `${path}:${symbol}` : path;
}

function keyOf(end: End): string {
  return `${end.repo_id} ${nameOf(end)}`;
}

/** Ring by ring from the root, callers and callees in turns, so that a cut leaves both sides and no island. */
function nearestFirst(edges: Slice['edges'], root: End): Slice['edges'] {
  const ordered = new Set<Slice['edges'][number]>();
  const reached = new Set([keyOf(root)]);
  for (const key of reached) {
    const sides = (['to', 'from'] as const).map((end) => edges.filter((edge) => keyOf(edge[end]) === key));
    for (const edge of inTurns(...sides)) {
      ordered.add(edge);
      reached.add(keyOf(edge.from)).add(keyOf(edge.to));
    }
  }
  // A call through an interface or to a class may name another end than the root.
  return [...new Set([...ordered, ...edges])];
}

function arrange(
  slice: Slice,
  onOpen: (end: End) => void,
  onFocus: Props['onFocus'],
): { nodes: SymbolNode[]; edges: Edge<{ site: End }>[]; leftOut: number } {
  const root = slice.symbol as End;
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 10, ranksep: 90 });
  const ids = new Map<string, { id: string; end: End }>();
  const idOf = (end: End): string => {
    const name = keyOf(end);
    const known = ids.get(name) ?? { id: `n${ids.size}`, end };
    ids.set(name, known);
    graph.setNode(known.id, { ...SIZE });
    return known.id;
  };
  idOf(root);
  let leftOut = slice.omitted.edges ?? 0;
  const edges = nearestFirst(slice.edges, root).flatMap(({ from, to, line, confidence }) => {
    if (ids.size > MAX_NODES && ![from, to].every((end) => ids.has(keyOf(end)))) {
      leftOut++;
      return [];
    }
    const [source, target] = [idOf(from), idOf(to)];
    if (graph.hasEdge(source, target)) return [];
    graph.setEdge(source, target, {});
    const style = confidence < SURE ? { strokeDasharray: '5 4' } : undefined;
    const markerEnd = { type: MarkerType.ArrowClosed };
    return { id: `${source}-${target}`, source, target, style, markerEnd, data: { site: { ...from, line } } };
  });
  layout(graph);
  const nodes = Array.from(ids.values(), ({ id, end }) => {
    const { x = 0, y = 0 } = graph.node(id);
    const data = { end, isRoot: end === root, onOpen: () => onOpen(end), onFocus: () => onFocus(nameOf(end)) };
    return { id, type: 'symbol', position: { x, y }, ...SIZE, data };
  });
  return { nodes, edges, leftOut };
}
