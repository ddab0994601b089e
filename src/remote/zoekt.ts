import { inTurns } from '../support/collections.ts';
import { PithError } from '../support/error.ts';
import { clip, escapeRegExp } from '../support/text.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import type { Matches, RemoteFile, ZoektClient } from './zoekt-client.ts';
import { anyOf, atom, fileQuery, needlesOf, scopeQuery, textQuery } from './zoekt-query.ts';

export interface CandidateRequest {
  query: string;
  mode: string;
  /** A folder or glob, starting with the repository's name. */
  path?: string;
}

/** Zoekt's scoring does not weigh a word by its rarity, so the rarest few also get a search of their own. */
const NEEDLES_PER_SEARCH = [20, 4];
const MOST_COUNTED = 40;
/** Counting stops here: a word in more files than this is common enough. */
const COMMON_FILES = 2000;
/** Bounds Zoekt's work on a large corpus. Its own default is so low that it scores only each shard's first files. */
const MATCH_LIMITS = { ShardMaxMatchCount: 100_000, TotalMaxMatchCount: 1_000_000 };
const MOST_BRANCHES = 64;

/** The whole files that Zoekt finds most likely. */
export async function fetchCandidates(client: ZoektClient, { query, mode, path }: CandidateRequest): Promise<Matches> {
  const scope = path ? scopeQuery(path) : '';
  const { candidates } = client.settings;
  const options = { MaxDocDisplayCount: candidates, Whole: true, ChunkMatches: true, ...MATCH_LIMITS };
  const needles = mode === 'exact' || mode === 'regex' ? [] : await byRarity(client, needlesOf(query), scope);
  if (needles.length === 0) return client.search(`${textQuery(query, mode === 'regex')} ${scope}`, options);
  const widths = [...new Set(NEEDLES_PER_SEARCH.map((width) => Math.min(width, needles.length)))];
  const results = await Promise.all(
    widths.map((width) =>
      client.search(`case:no ${anyOf(needles.slice(0, width).map(needleAtom))} ${scope}`, {
        ...options,
        UseBM25Scoring: true,
      }),
    ),
  );
  const distinct = new Map(inTurns(...results.map(({ files }) => files)).map((file) => [file.path, file]));
  return { ...results[0], files: [...distinct.values()].slice(0, candidates) };
}

/** Whether the folder or glob certainly holds no file, which is not the same as holding no match. */
export async function isEmptyScope(client: ZoektClient, path: string): Promise<boolean> {
  const scope = scopeQuery(path);
  const options = { MaxDocDisplayCount: 1, ShardMaxMatchCount: 1, TotalMaxMatchCount: 1 };
  return !!scope && (await client.search(`type:filename ${scope}`, options)).total === 0;
}

export async function fetchFile(client: ZoektClient, requested: string): Promise<RemoteFile> {
  const path = requested.replace(/^\.\//, '');
  const shown = clip(path, 200);
  if (isSecretFile(path)) throw new PithError('secret_file', `${shown} is a secret file, which Pith never reads.`);
  const options = { MaxDocDisplayCount: MOST_BRANCHES, Whole: true, ...MATCH_LIMITS };
  const matches = path.includes('/') ? await client.search(fileQuery(path), options) : undefined;
  const file = matches?.files.find((candidate) => candidate.path === path);
  if (file?.skipped) throw new PithError('not_indexed', `Zoekt holds no content for ${shown}: ${file.skipped}.`);
  if (file) return file;
  if (matches?.isDegraded) {
    throw new PithError('remote_unavailable', `Part of the index of "${client.id}" did not answer. Try again.`);
  }
  throw new PithError('not_found', `"${client.id}" has no ${shown}. Its paths start with a repository's name.`);
}

/** Rarest first, without those that no file has. */
async function byRarity(client: ZoektClient, needles: string[], scope: string): Promise<string[]> {
  if (needles.length <= 1) return needles;
  const options = { MaxDocDisplayCount: 1, ShardMaxMatchCount: COMMON_FILES, TotalMaxMatchCount: COMMON_FILES };
  const counted = await Promise.all(
    needles.slice(0, MOST_COUNTED).map(async (needle) => {
      const { total } = await client.search(`case:no type:filename ${needleAtom(needle)} ${scope}`, options);
      return { needle, files: Math.min(total, COMMON_FILES) };
    }),
  );
  const found = counted.filter(({ files }) => files > 0).sort((a, b) => a.files - b.files);
  return found.map(({ needle }) => needle);
}

/** Matches file names as well as contents. */
function needleAtom(needle: string): string {
  return atom('regex', escapeRegExp(needle));
}
