import type { Snapshot } from '../../index/snapshot.ts';
import { messageOf } from '../../support/error.ts';
import { type PathFilter, pathFilter } from '../../workspace/path-filter.ts';
import type { Call, OpenRepository } from '../call.ts';

/** What one search looks through: a local repository, or a Zoekt server's candidates for it. */
export interface Scope {
  repository: { id: string };
  snapshot: Snapshot;
  filter?: PathFilter;
  /** A remote scope has none, and so no vectors, call graph or list of skipped files. */
  local?: OpenRepository;
}

interface Search {
  repo_id?: string;
  query: string;
  mode: string;
  path?: string;
}

type RemoteId = string & { readonly isRemote: true };

export function isRemote({ config }: Call, repoId: string | undefined): repoId is RemoteId {
  return repoId !== undefined && Object.hasOwn(config.zoekt, repoId);
}

/** With `"*"`, what cannot be reached is named in a warning and the rest still answer. */
export async function openScopes(call: Call, search: Search): Promise<Scope[]> {
  const { repo_id, path } = search;
  const remote = async (id: string): Promise<Scope[]> => [
    await (await import('./zoekt.ts')).zoektScope(call, id, search),
  ];
  const local = async (): Promise<Scope[]> =>
    (await call.openEach(repo_id)).map((opened) => ({
      ...opened,
      local: opened,
      filter: path ? pathFilter(opened.repository.root, path) : undefined,
    }));
  if (isRemote(call, repo_id)) return remote(repo_id);
  const results = await Promise.allSettled([
    local(),
    ...(repo_id === '*' ? Object.keys(call.config.zoekt) : []).map(remote),
  ]);
  const failures = results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []));
  if (failures.length === results.length) throw failures[0];
  if (failures.length) {
    const earlier = call.warnings.get('repository_unavailable') ?? 'Not searched:';
    call.warnings.set('repository_unavailable', [earlier, ...failures.map(messageOf)].join(' '));
  }
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}
