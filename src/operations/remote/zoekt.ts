import { resolve } from 'node:path';
import { snapshotOf } from '../../remote/snapshot.ts';
import { type CandidateRequest, fetchCandidates, fetchFile, isEmptyScope } from '../../remote/zoekt.ts';
import { type RemoteFile, ZoektClient } from '../../remote/zoekt-client.ts';
import { PithError } from '../../support/error.ts';
import { plural } from '../../support/text.ts';
import { pathFilter } from '../../workspace/path-filter.ts';
import type { Call } from '../call.ts';
import type { Scope } from './scopes.ts';

export async function zoektScope(call: Call, id: string, request: CandidateRequest): Promise<Scope> {
  const filter = request.path ? pathFilter(resolve('/', id), request.path) : undefined;
  const client = clientFor(call, id);
  const { files, total, isCut, isDegraded } = await fetchCandidates(client, request);
  const isWrongPath = !!request.path && total === 0 && !isDegraded && (await isEmptyScope(client, request.path));
  const snapshot = await snapshotOf(files, call.engine.pool, call.config);
  const hasMore = isCut || total > files.length;
  const withheld = files.length - snapshot.files.length;
  noteRemote(call, id, [
    hasMore && `Only its best ${files.length} of ${total}${isCut ? '+' : ''} files were searched; path narrows them.`,
    withheld > 0 && `Not searched: ${plural(withheld, 'secret, binary or oversized file')}.`,
    isWrongPath && "It has no file at that path. Its paths start with a repository's name.",
    isDegraded && 'Part of its index did not answer.',
  ]);
  return { repository: { id }, snapshot, filter };
}

export async function zoektFile(call: Call, id: string, path: string): Promise<RemoteFile> {
  const file = await fetchFile(clientFor(call, id), path);
  noteRemote(call, id, []);
  return file;
}

function clientFor({ config, session, engine }: Call, id: string): ZoektClient {
  if (engine.registry.list().some((registered) => registered.id === id)) {
    throw new PithError('invalid_config', `"${id}" names both a Zoekt server and a registered repository. Rename one.`);
  }
  return new ZoektClient(id, config.zoekt[id], session.signal);
}

function noteRemote({ warnings }: Call, id: string, notes: (string | false)[]): void {
  const all = [warnings.get('remote_index'), `${id} is as Zoekt last indexed it.`, ...notes];
  warnings.set('remote_index', all.filter(Boolean).join(' '));
}
