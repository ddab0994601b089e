import { setTimeout } from 'node:timers/promises';
import type * as z from 'zod';
import { codeOf, messageOf } from '../../support/error.ts';
import { type Fetched, fetchWithProxy } from '../../support/https-proxy.ts';
import { parseJson, textAt } from '../../support/json.ts';
import { clip } from '../../support/text.ts';
import { EmbeddingError, type EmbedOptions, type FailureKind } from '../provider.ts';
import type { RemoteSettings } from '../settings.ts';

/** How a request shows its key. */
export type Authorize = (key: string, url: URL, headers: Record<string, string>) => void;

export const bearer: Authorize = (key, _, headers) => Object.assign(headers, { authorization: `Bearer ${key}` });

export interface EmbeddingRequest {
  path: string;
  body: unknown;
  textCount: number;
  /** Takes the vectors out of the reply. */
  reply: z.ZodType<number[][]>;
}

const TRANSIENT: ReadonlySet<FailureKind> = new Set(['rate_limited', 'server_error', 'timeout']);
const MAX_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 500;
const MAX_WAIT_MS = 120_000;
const INDEXING_TIMEOUT_MS = 120_000;
const SEARCH_TIMEOUT_MS = 10_000;
const SEARCH_MAX_WAIT_MS = 2000;
/** How long searches leave alone an endpoint that hangs, or that refuses without saying until when. */
const REST_MS = 30_000;

/** One embedding server: its key, its pace and its failures. */
export class Endpoint {
  private nextTurnAt = 0;
  private resting?: { until: number; error: EmbeddingError };

  constructor(
    readonly settings: RemoteSettings,
    private readonly authorize: Authorize,
  ) {}

  async embed(request: EmbeddingRequest, options: EmbedOptions): Promise<number[][]> {
    for (let attempt = 1; ; attempt++) {
      await this.waitForTurn(request.textCount, options);
      try {
        return await this.send(request, options);
      } catch (error) {
        if (!(error instanceof EmbeddingError)) throw error;
        const { kind, http } = error;
        const isTransient = TRANSIENT.has(kind);
        const isRetried = options.patient && isTransient && attempt < MAX_ATTEMPTS;
        const needsRest = kind === 'quota_exhausted' || (isTransient && kind !== 'server_error');
        const delay =
          http.retryAfterMs ?? (isRetried ? FIRST_BACKOFF_MS * 2 ** (attempt - 1) : needsRest ? REST_MS : 0);
        this.resting = { until: Date.now() + delay, error };
        if (!isRetried) throw error;
      }
    }
  }

  private async waitForTurn(textCount: number, { patient, signal }: EmbedOptions): Promise<void> {
    const now = Date.now();
    const { until = 0, error } = this.resting ?? {};
    if (until - now > (patient ? MAX_WAIT_MS : 0)) throw error;
    const turn = Math.max(now, until, this.nextTurnAt);
    if (!patient && turn - now > SEARCH_MAX_WAIT_MS) {
      throw new EmbeddingError('rate_limited', 'The rate limit in the config allows no request now.');
    }
    const { requests_per_minute: requests = Infinity, texts_per_minute: texts = Infinity } = this.settings;
    this.nextTurnAt = turn + 60_000 * Math.max(1 / requests, textCount / texts);
    if (turn > now) await setTimeout(turn - now, undefined, { signal });
  }

  private async send(request: EmbeddingRequest, options: EmbedOptions): Promise<number[][]> {
    const { base_url } = this.settings;
    const { response, text } = await this.post(request, options);
    if (!response.ok) {
      const { status, headers } = response;
      const detail = clip(this.withoutKey(errorDetail(text)).replace(/\s+/g, ' ').trim(), 200);
      const problem = `${base_url} answered ${status}${detail && ` (${detail})`}.`;
      throw new EmbeddingError(kindOf(status, text), problem, { status, retryAfterMs: retryAfterMs(headers, text) });
    }
    const vectors = request.reply.safeParse(parseJson(text)).data;
    if (vectors?.length === request.textCount && vectors.every(({ length }) => length > 0)) return vectors;
    throw new EmbeddingError('invalid_response', `${base_url} did not answer with one vector for each text.`);
  }

  private async post(
    { path, body }: EmbeddingRequest,
    { patient, signal }: EmbedOptions,
  ): Promise<{ response: Fetched; text: string }> {
    const { base_url, api_key_env, timeout_ms = patient ? INDEXING_TIMEOUT_MS : SEARCH_TIMEOUT_MS } = this.settings;
    const url = new URL(base_url + path);
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    if (api_key_env) {
      if (!this.key) throw new EmbeddingError('missing_key', `${api_key_env} is not set.`);
      if (/[^ -~]/.test(this.key))
        throw new EmbeddingError('invalid_settings', `${api_key_env} holds a character that no key has.`);
      this.authorize(this.key, url, headers);
    }
    const deadline = AbortSignal.timeout(timeout_ms);
    try {
      const response = await fetchWithProxy(url, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
        // A redirect would take the code and the key to a server that the user did not choose.
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      return { response, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.aborted) throw new EmbeddingError('timeout', `${base_url} did not answer in ${timeout_ms} ms.`);
      const cause = (error as Error).cause ?? error;
      const detail = codeOf(cause) ?? this.withoutKey(messageOf(cause));
      const wasDropped = detail === 'ECONNRESET' || detail === 'UND_ERR_SOCKET';
      throw new EmbeddingError(wasDropped ? 'server_error' : 'unreachable', `No answer from ${base_url} (${detail}).`);
    }
  }

  private get key(): string {
    return process.env[this.settings.api_key_env ?? '']?.trim() ?? '';
  }

  /** Servers quote the key or the whole URL in their errors. */
  private withoutKey(text: string): string {
    const { key } = this;
    if (!key) return text;
    const spellings = [key, encodeURIComponent(key), new URLSearchParams({ '': key }).toString().slice(1)];
    return spellings.reduce((masked, spelling) => masked.replaceAll(spelling, '[key]'), text);
  }
}

function kindOf(status: number, body: string): FailureKind {
  if (status === 401 || status === 403 || body.includes('API_KEY_INVALID')) return 'authentication';
  if (status === 429) return /PerDay|insufficient_quota/.test(body) ? 'quota_exhausted' : 'rate_limited';
  if (status < 400 || status === 404 || status === 405 || status === 501) return 'not_found';
  return status >= 500 || status === 408 ? 'server_error' : 'rejected';
}

/** Gemini says it in the body, the others in a header of seconds or a date. */
function retryAfterMs(headers: Fetched['headers'], body: string): number | undefined {
  const after = /"retryDelay"\s*:\s*"([\d.]+)s"/.exec(body)?.[1] ?? headers.get('retry-after');
  if (!after) return undefined;
  const delay = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(delay) ? undefined : delay;
}

function errorDetail(body: string): string {
  const reply = parseJson(body);
  return textAt(reply, 'error') ?? textAt(reply, 'error', 'message') ?? body;
}
