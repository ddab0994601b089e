import * as z from 'zod';
import type { ZoektSettings } from '../config/services.ts';
import { codeOf, PithError } from '../support/error.ts';
import { parseJson, textAt } from '../support/json.ts';
import { clip } from '../support/text.ts';

/** The part of Zoekt's `SearchOptions` that Pith uses. */
export interface SearchOptions {
  MaxDocDisplayCount: number;
  Whole?: boolean;
  ChunkMatches?: boolean;
  UseBM25Scoring?: boolean;
  ShardMaxMatchCount?: number;
  TotalMaxMatchCount?: number;
}

export interface RemoteFile {
  /** The repository's name, then the path within it. */
  path: string;
  bytes: Buffer;
  /** Why Zoekt holds the name only. */
  skipped?: string;
}

export interface Matches {
  files: RemoteFile[];
  /** Matching files, returned or not. */
  total: number;
  /** Whether Zoekt stopped at a limit, so that more files may match. */
  isCut: boolean;
  /** Whether part of Zoekt's index did not answer. */
  isDegraded: boolean;
}

const count = z.number().default(0);
const reply = z.object({
  Result: z.object({
    FileCount: count,
    FilesSkipped: count,
    ShardsSkipped: count,
    Crashes: count,
    Files: z
      .array(
        z.object({
          Repository: z.string(),
          FileName: z.string(),
          Branches: z.array(z.string()).nullish(),
          Content: z.string().nullish(),
        }),
      )
      .nullish(),
  }),
});

const NOT_INDEXED = /^NOT-INDEXED: ([^\n]{1,100})$/;

/** The JSON API of one `zoekt-webserver -rpc`. */
export class ZoektClient {
  constructor(
    readonly id: string,
    readonly settings: ZoektSettings,
    private readonly signal?: AbortSignal,
  ) {}

  async search(query: string, options: SearchOptions): Promise<Matches> {
    const { status, body } = await this.post({ Q: query, Opts: options });
    const result = reply.safeParse(body).data?.Result;
    if (!result) throw this.failure(status, textAt(body, 'Error'));
    const files = new Map<string, RemoteFile>();
    for (const { Repository, FileName, Branches, Content } of result.Files ?? []) {
      const path = `${Repository}/${FileName}`;
      if (files.has(path) && !Branches?.includes('HEAD')) continue;
      const bytes = Buffer.from(Content ?? '', 'base64');
      files.set(path, { path, bytes, skipped: NOT_INDEXED.exec(bytes.toString('latin1', 0, 120))?.[1] });
    }
    const isCut = result.FilesSkipped + result.ShardsSkipped > 0;
    return { files: [...files.values()], total: result.FileCount, isCut, isDegraded: result.Crashes > 0 };
  }

  private async post(request: object): Promise<{ status: number; body: unknown }> {
    const { url, timeout_ms } = this.settings;
    const headers = { 'content-type': 'application/json', ...this.authorization() };
    const timeout = AbortSignal.timeout(timeout_ms);
    try {
      const response = await fetch(`${url.replace(/\/+$/, '')}/api/search`, {
        method: 'POST',
        headers,
        body: JSON.stringify(request),
        // The query and the credential go to the configured address only.
        redirect: 'manual',
        signal: this.signal ? AbortSignal.any([this.signal, timeout]) : timeout,
      });
      return { status: response.status, body: parseJson(await response.text()) };
    } catch (error) {
      this.signal?.throwIfAborted();
      const cause = timeout.aborted ? `no answer in ${timeout_ms} ms` : codeOf((error as Error).cause);
      throw this.unavailable(`is unreachable (${cause ?? 'the connection failed'}).`);
    }
  }

  private authorization(): Record<string, string> {
    const name = this.settings.authorization_env;
    if (!name) return {};
    const authorization = process.env[name]?.trim() ?? '';
    if (/^[ -~]+$/.test(authorization)) return { authorization };
    throw this.unavailable(`needs ${name} to hold an Authorization header, such as "Bearer TOKEN".`);
  }

  private failure(status: number, error: string | undefined): PithError {
    if (error && status === 400) {
      return new PithError('invalid_regex', `Zoekt, which takes RE2 syntax, refused the query: ${clip(error, 200)}`);
    }
    if (error) return this.unavailable(`failed: ${clip(error, 200)}`);
    if (status === 401 || status === 403) return this.unavailable(`refused the credential (HTTP ${status}).`);
    return this.unavailable(`gave no search result (HTTP ${status}). Check its URL, and that it runs with -rpc.`);
  }

  private unavailable(what: string): PithError {
    return new PithError('remote_unavailable', `The Zoekt server "${this.id}" at ${this.settings.url} ${what}`);
  }
}
