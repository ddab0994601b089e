import { LRUCache } from 'lru-cache';
import { maskSecrets } from '../../support/secrets.ts';
import { clip } from '../../support/text.ts';
import type { Choices } from '../choices.ts';
import type { EmbedOptions, Passage, Provider } from '../provider.ts';
import { describeProvider, type RemoteSettings } from '../settings.ts';
import { Gemini } from './gemini.ts';
import { openAiStyle } from './openai.ts';

/** What differs between servers. */
export interface Protocol extends Pick<Provider, 'embedPassages' | 'embedQuery'> {
  readonly maxBatch: number;
}

const CATCH_UP_PASSAGES = 256;
const CATCH_UP_REQUESTS = 16;

/** The one way by which text leaves for a server: masked, then cut to length. */
export class RemoteProvider implements Provider {
  readonly vectorSpace: string;
  private readonly protocol: Protocol;
  private readonly queries = new LRUCache<string, ArrayLike<number>>({ max: 64 });

  constructor(
    private readonly settings: RemoteSettings,
    choices: Choices,
  ) {
    const { provider } = settings;
    this.vectorSpace = describeProvider(settings);
    this.protocol = provider === 'gemini' ? new Gemini(settings, choices) : openAiStyle(settings, provider);
  }

  get batchSize(): number {
    const { batch_size, texts_per_minute = Infinity } = this.settings;
    return Math.min(batch_size, texts_per_minute, this.protocol.maxBatch);
  }

  get catchUpLimit(): number {
    return Math.min(CATCH_UP_PASSAGES, CATCH_UP_REQUESTS * this.batchSize);
  }

  embedPassages(passages: Passage[], options: EmbedOptions): Promise<ArrayLike<number>[]> {
    const safe = passages.map(({ title, text }) => ({ title: this.outgoing(title), text: this.outgoing(text) }));
    return this.protocol.embedPassages(safe, options);
  }

  /** The next page of a search, or a pack after it, costs no second request. */
  async embedQuery(query: string, options: EmbedOptions): Promise<ArrayLike<number>> {
    const text = this.outgoing(query);
    const vector = this.queries.get(text) ?? (await this.protocol.embedQuery(text, options));
    this.queries.set(text, vector);
    return vector;
  }

  private outgoing(text: string): string {
    return clip(maskSecrets(text), this.settings.max_text_chars);
  }
}
