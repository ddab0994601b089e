import type { Use } from '../learning/use.ts';
import type { Tokenizer } from '../tokens/count.ts';

export const LEDGER_FORMAT = 1;

export const USAGE_CLASSES = ['input', 'cache_read', 'cache_write_5m', 'cache_write_1h', 'output'] as const;

/** Tokens by the class that a provider prices them in. `input` is the uncached part. */
export type Usage = Partial<Record<(typeof USAGE_CLASSES)[number], number>>;

/** What the agent would have seen without Pith. */
export interface Baseline {
  tokens: number;
  /** Set unless `tokens` was counted on text that a host would have shown. */
  isEstimated?: boolean;
  /** Set where the reply gives back what Pith had cut, which saves nothing. */
  isRecovery?: boolean;
  /** Identifies the text that it stands for. See `Subject`. */
  subject?: Subject;
}

/**
 * A text can be saved only once. After a `view` of it took the credit, whatever else is read of it is a recovery and
 * has no baseline; nor has a `view` of a text that was just sent `whole`.
 */
export interface Subject {
  id: string;
  sent: 'view' | 'part' | 'whole';
}

/** What a writer states. It holds names and numbers, never source text, paths or arguments. */
export interface Event {
  /** `listing` is Pith's own tool list and instructions. */
  kind: 'tool' | 'listing' | 'shell' | 'proxy';
  /** The tool, the program (without arguments) or the provider. */
  name: string;
  repo?: string;
  /** Tokens that reached the model. For the proxy, only those of the parts that it rewrote. */
  sent: number;
  baseline?: Baseline;
  tokenizer: Tokenizer;
  failed?: boolean;
  model?: string;
  /** As the provider reported it. */
  usage?: Usage;
  /** Milliseconds since 1970. Default: now. */
  time?: number;
  /** What adaptation can learn from it. It is not entered. */
  use?: Use;
}

/** One line of the ledger. */
export interface Entry extends Omit<Event, 'baseline' | 'time' | 'use'> {
  v: number;
  seq: number;
  /** ISO 8601, in UTC. */
  time: string;
  /** The measured baseline. */
  baseline: number;
  /** The estimated baseline. */
  estimated?: number;
  /** It fetched more of a text that an earlier entry took the credit for. */
  recovery?: boolean;
  /** The model is known to use another tokenizer. */
  approximate?: boolean;
  hash: string;
}

export function usesTokenizer(model: string, tokenizer: Tokenizer): boolean {
  const family = tokenizer === 'o200k_base' ? /^((chat)?gpt-(4o|4\.\d|5|oss)|o\d|codex)/ : /^gpt-(4(-|$)|3\.5)/;
  return family.test(model.slice(model.lastIndexOf('/') + 1));
}
