import type * as z from 'zod';
import type { Baseline } from '../ledger/entry.ts';
import { PithError } from '../support/error.ts';
import type { CountTokens } from '../tokens/count.ts';
import type { Call } from './call.ts';

/** `all` lists these. */
export const OPEN_TOOLSETS = ['core', 'navigate', 'manage', 'discovery', 'memory', 'summary', 'routing'] as const;
/** These exist only when named. */
export const GUARDED_TOOLSETS = ['shell', 'runner', 'admin'] as const;

export type Toolset = (typeof OPEN_TOOLSETS)[number] | (typeof GUARDED_TOOLSETS)[number];

/** A reply in both forms. */
export interface View {
  /** For a model to read. */
  text: string;
  /** The top-level fields of the structured form. */
  data: Record<string, unknown>;
  /** The repository files that it draws on. */
  files?: { path: string; hash: string }[];
  /** Set where a view names files and quotes nothing from them, so needs no untrusted mark. */
  quotesNothing?: boolean;
  /** Set where the caller asked for these very lines, so that none gives way to a reference. */
  isLiteral?: boolean;
  /** Set where more follows even though all parts are shown. */
  isCut?: boolean;
  /** What the agent would have read instead. Called once, for the view that is sent. Without it a reply is pure cost. */
  baseline?(countTokens: CountTokens): Baseline;
}

/**
 * A reply that can be cut to its budget. The pipeline renders as many parts as fit, so `render` says what it left out
 * and how to get it, and more parts never make a shorter view.
 */
export interface Draft {
  parts: number;
  render(shown: number): View;
  /** Called once, with the number of parts in the reply that is sent. */
  onSent?(shown: number): void;
}

/** One tool. The MCP listing, the command, their help and the reference page all derive from this. */
export interface Operation<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Its twin on the command line, if it has one beyond `pith call`. */
  command?: string;
  toolset: Toolset;
  /** One or two sentences for the tool list, where every token is paid for on every turn. */
  description: string;
  /** What people use it for, in their words. `search_tools` ranks on it; the tool list leaves it out. */
  purpose?: string;
  /** Tools that supply what this one needs, and tools that often come next. */
  prerequisites?: string[];
  followups?: string[];
  input: Input;
  /** The parameters in the tool list. The rest still work, and `get_tool_schema` has them. Default: all. */
  advertised?: (keyof Input['shape'] & string)[];
  /** The parameter that the command takes as its arguments. */
  positional?: keyof Input['shape'] & string;
  /** Whether it changes anything beyond Pith's caches. */
  mutates?: boolean;
  /** Which calls of such a tool change nothing, judged from their unchecked arguments. */
  onlyReads?(args: Record<string, unknown>): boolean;
  /** Whether replies quote repository text, and so are marked as untrusted. */
  quotesRepository?: boolean;
  run(input: z.output<Input>, call: Call): Promise<Draft | View> | Draft | View;
}

export function defineOperation<Input extends z.ZodObject>(operation: Operation<Input>): Operation {
  return operation as unknown as Operation;
}

export function isReachable({ toolset }: Operation, named: ReadonlySet<Toolset>): boolean {
  return named.has(toolset) || !GUARDED_TOOLSETS.some((guarded) => guarded === toolset);
}

export function refuseUnreachable(operation: Operation, named: ReadonlySet<Toolset>): void {
  if (isReachable(operation, named)) return;
  throw new PithError(
    'tool_disabled',
    `${operation.name} is off. It exists only when the server is started with --tools ${operation.toolset}.`,
  );
}
