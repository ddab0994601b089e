import type { Identity } from '../governance/identity.ts';
import type { Progress } from '../index/update.ts';
import type { Toolset } from './operation.ts';

/** Which forms of a reply the caller receives. The budget is measured on the text, or without text on the JSON. */
export type ReplyFormat = 'text' | 'structured' | 'both';

/** Who is calling, and from where. */
export interface Session {
  surface: 'cli' | 'mcp' | 'http' | 'dashboard';
  identity: Identity;
  /** The folder that the caller works in. */
  folder: string;
  format: ReplyFormat;
  /** The sets that were named for this server. A command line names the set of the command that it runs. */
  toolsets: ReadonlySet<Toolset>;
  /** How long a call waits for indexing before it answers from what is indexed. Without it, until done. */
  patienceMs?: number;
  signal?: AbortSignal;
  onProgress?(repoId: string, progress: Progress): void;
  /** Told what a long call is doing, a line at a time. */
  onStatus?(status: string): void;
}
