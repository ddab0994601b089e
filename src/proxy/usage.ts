import type { IncomingHttpHeaders } from 'node:http';
import { createParser } from 'eventsource-parser';
import type { Usage } from '../ledger/entry.ts';
import { type JsonPath, parseJson, textAt, valueAt } from '../support/json.ts';
import { decodeBody } from './encodings.ts';
import type { Dialect } from './routes.ts';

export interface Metered {
  model?: string;
  /** Missing where the provider reported none. */
  usage?: Usage;
}

const LAST_EVENT = /response\.(completed|incomplete|failed)\b/;

type Count = (...path: JsonPath) => number;

/** Anthropic reports the uncached input. The others report all input, and the cached parts within it. */
const USAGE_OF: Record<Dialect, (count: Count) => Usage> = {
  messages(count) {
    const cache_write_1h = count('cache_creation', 'ephemeral_1h_input_tokens');
    return {
      input: count('input_tokens'),
      cache_read: count('cache_read_input_tokens'),
      cache_write_5m: Math.max(0, count('cache_creation_input_tokens') - cache_write_1h),
      cache_write_1h,
      output: count('output_tokens'),
    };
  },
  chat: (count) => openAiUsage(count, 'prompt_tokens', 'completion_tokens'),
  responses: (count) => openAiUsage(count, 'input_tokens', 'output_tokens'),
  gemini(count) {
    const cache_read = count('cachedContentTokenCount');
    return {
      input: Math.max(0, count('promptTokenCount') + count('toolUsePromptTokenCount') - cache_read),
      cache_read,
      output: count('candidatesTokenCount') + count('thoughtsTokenCount'),
    };
  },
};

function openAiUsage(count: Count, input: string, output: string): Usage {
  const cache_read = count(`${input}_details`, 'cached_tokens');
  const cache_write_5m = count(`${input}_details`, 'cache_write_tokens');
  const uncached = Math.max(0, count(input) - cache_read - cache_write_5m);
  return { input: uncached, cache_read, cache_write_5m, output: count(output) };
}

/** What a provider reported in a reply, whole or streamed, complete or cut off. */
export function meter(dialect: Dialect, headers: IncomingHttpHeaders, body: Buffer): Metered {
  const text = decodeBody(body, headers['content-encoding'])?.toString() ?? '';
  return meterEvents(dialect, documentsIn(text));
}

/** What a message of a Responses WebSocket reports, if it ends a model call. */
export function meterMessage(text: string): (Metered & { failed: boolean }) | undefined {
  const event = LAST_EVENT.test(text) ? parseJson(text) : undefined;
  const type = textAt(event, 'type') ?? '';
  if (!LAST_EVENT.test(type)) return undefined;
  return { ...meterEvents('responses', [event]), failed: type === 'response.failed' };
}

function meterEvents(dialect: Dialect, events: unknown[]): Metered {
  const messages = events.map((event) => valueAt(event, 'message') ?? valueAt(event, 'response') ?? event);
  // Streamed counts are cumulative, and a later event may leave some out.
  const reports = messages.flatMap((message) => valueAt(message, 'usage') ?? valueAt(message, 'usageMetadata') ?? []);
  const count: Count = (...path) =>
    reports.map((report) => valueAt(report, ...path)).findLast((value): value is number => isCount(value)) ?? 0;
  return {
    model: messages.map((message) => textAt(message, 'model') ?? textAt(message, 'modelVersion')).findLast(Boolean),
    usage: reports.length ? USAGE_OF[dialect](count) : undefined,
  };
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function documentsIn(text: string): unknown[] {
  if (/^\s*[[{]/.test(text)) return [parseJson(text)].flat();
  const events: unknown[] = [];
  createParser({
    onEvent({ data }) {
      if (events.length === 0 || /"usage\w*":\s*\{/.test(data)) events.push(parseJson(data));
    },
  }).feed(text);
  return events;
}
