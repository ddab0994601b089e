import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '../../context/document.ts';
import { PLAIN_TEXT } from '../../languages/table.ts';
import { isHandle, RecoveryStore } from '../../shell/recovery.ts';
import { readJailed, relativeInside } from '../../workspace/jail.ts';
import { canonicalFolder } from '../../workspace/roots.ts';
import type { Call } from '../call.ts';
import { isRemote } from '../remote/scopes.ts';

export interface Located {
  document: Document;
  /** The repository's folder, for a file on this disk. */
  root?: string;
  /** The original of something that Pith had cut. Reading it saves nothing. */
  isRecovery?: boolean;
}

const MAX_READ_BYTES = 128 * 1024 * 1024;

/** Finds the text that a path names, as it is now. It never waits for the index. */
export async function locate(call: Call, requested: string, repoId: string | undefined): Promise<Located> {
  const { engine, session } = call;
  if (isHandle(requested)) {
    const output = new RecoveryStore(engine.paths.state, call.config.shell).read(requested);
    return {
      document: new Document(requested, Buffer.from(output), {
        pool: engine.pool,
        languages: { [requested]: PLAIN_TEXT },
      }),
      isRecovery: true,
    };
  }
  if (isRemote(call, repoId)) {
    const { path, bytes } = await (await import('../remote/zoekt.ts')).zoektFile(call, repoId, requested);
    return { document: new Document(path, bytes, { pool: engine.pool, languages: call.config.index.languages }) };
  }
  const repository = call.repositories.find(repoId);
  const { root } = repository;
  call.touched.add(repository);
  const isFromShell = session.surface === 'cli' && repoId === undefined;
  const { path, bytes } = readJailed(
    root,
    (isFromShell && besideShell(call, root, requested)) || requested,
    MAX_READ_BYTES,
  );
  const index = engine.indexOf(repository);
  const document = new Document(path, bytes, {
    pool: engine.pool,
    languages: call.config.index.languages,
    readySnapshot: () => (index.run && !index.progress ? index.snapshot() : undefined),
  });
  return { document, root };
}

/** On a command line a path starts at the working directory, if there is such a file. */
function besideShell({ session }: Call, root: string, requested: string): string | undefined {
  const path = relativeInside(root, join(canonicalFolder(session.folder), requested));
  return path !== undefined && existsSync(join(root, path)) ? path : undefined;
}
