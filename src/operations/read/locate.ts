import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Document } from '../../context/document.ts';
import { PLAIN_TEXT } from '../../languages/table.ts';
import { isHandle, RecoveryStore } from '../../shell/recovery.ts';
import { PithError } from '../../support/error.ts';
import { blobAt } from '../../workspace/git.ts';
import { folderInside, fromRoot, readJailed, relativeInside, spelledAsOnDisk } from '../../workspace/jail.ts';
import type { Repository } from '../../workspace/repositories.ts';
import { canonicalFolder } from '../../workspace/roots.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import type { Call } from '../call.ts';
import { isRemote } from '../remote/scopes.ts';

export interface Located {
  document: Document;
  /** The repository's folder, for a file on this disk. */
  root?: string;
  /** The original of something that Pith had cut. Reading it saves nothing. */
  isRecovery?: boolean;
  /** Those of the symbol in `path:Class.method`, as `12-40`. */
  lines?: string;
  /** The file is gone, and `document` is what the last commit has of it. */
  isDeleted?: boolean;
}

const MAX_READ_BYTES = 128 * 1024 * 1024;

/** Finds the text that a path names, as it is now. Only a path that leads to no file waits for the index. */
export async function locate(
  call: Call,
  requested: string,
  repoId: string | undefined,
  { mayBeDeleted = false } = {},
): Promise<Located | { folder: string }> {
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
  const written = (isFromShell ? besideShell(call, root, requested) : undefined) ?? requested;
  try {
    return fileAt(call, repository, written);
  } catch (error) {
    if (!(error instanceof PithError)) throw error;
    const folder = error.code === 'not_a_file' ? folderInside(root, written) : undefined;
    if (folder !== undefined) return { folder };
    if (error.code !== 'not_found') throw error;
    const deleted = mayBeDeleted && (await deletedFile(call, root, written));
    if (deleted) return deleted;
    const { symbolAtPath, withSuggestions } = await import('./missing.ts');
    const { snapshot } = await call.open(repoId);
    const symbol = symbolAtPath(snapshot, fromRoot(root, written));
    if (!symbol) throw withSuggestions(error, snapshot, written);
    return { ...fileAt(call, repository, symbol.path), lines: symbol.lines };
  }
}

function fileAt(call: Call, repository: Repository, written: string): Located {
  const { engine } = call;
  const { root } = repository;
  const { path, bytes } = readJailed(root, written, MAX_READ_BYTES);
  const index = engine.indexOf(repository);
  const document = new Document(path, bytes, {
    pool: engine.pool,
    languages: call.config.index.languages,
    storedFacts: (key) => index.storedFacts(key),
  });
  return { document, root };
}

async function deletedFile({ session, engine }: Call, root: string, written: string): Promise<Located | undefined> {
  const folders = session.surface === 'cli' ? [canonicalFolder(session.folder), root] : [root];
  for (const folder of folders) {
    const path = relativeInside(root, resolve(folder, written));
    const bytes = path && !isSecretFile(path) && (await blobAt(root, 'HEAD', path));
    if (bytes) return { document: new Document(path, bytes, { pool: engine.pool }), root, isDeleted: true };
  }
  return undefined;
}

/** On a command line a path starts at the working directory, if there is such a file. */
function besideShell({ session }: Call, root: string, requested: string): string | undefined {
  const path = relativeInside(root, join(canonicalFolder(session.folder), requested));
  return path !== undefined && existsSync(spelledAsOnDisk(root, path)) ? path : undefined;
}
