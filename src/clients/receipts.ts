import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { StatePaths } from '../config/paths.ts';
import { makePrivateFolder } from '../storage/private-files.ts';
import { PithError } from '../support/error.ts';
import { removePath } from '../support/locked-files.ts';
import type { Place } from './client.ts';
import { type Target, targetOf } from './targets.ts';
import { UserFile } from './user-file.ts';

const schema = z.object({
  version: z.literal(1),
  installs: z.array(
    z.object({
      id: z.string(),
      project: z.string().optional(),
      /** Which files a client reads can change, with a variable such as CODEX_HOME or a new file in the project. */
      files: z.array(z.object({ purpose: z.string(), file: z.string() })),
      /** The repositories that it registered. */
      registered: z.array(z.object({ id: z.string(), root: z.string() })),
    }),
  ),
  /** Files and folders that were not there before. */
  made: z.array(z.string()),
  /** For a file that removal alone does not restore to the byte: the hash of what is left, and the rest of the way. */
  patches: z.record(z.string(), z.object({ hash: z.string(), patch: z.string() })),
});

/** What `setup` has done, so that `uninstall` finds every project and leaves no trace. */
export type Receipts = z.output<typeof schema>;
export type Install = Receipts['installs'][number];

export function readReceipts(paths: StatePaths): Receipts {
  const file = fileOf(paths);
  if (!existsSync(file)) return { version: 1, installs: [], made: [], patches: {} };
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw new PithError('invalid_config', `${file} is damaged or from a later release. Upgrade Pith, or delete it.`);
  }
}

export function writeReceipts(paths: StatePaths, receipts: Receipts): void {
  if (receipts.installs.length === 0) {
    removePath(fileOf(paths), { force: true });
    return;
  }
  makePrivateFolder(paths.data);
  new UserFile(fileOf(paths)).write(`${JSON.stringify(receipts, null, 2)}\n`, { isPrivate: true });
}

/** With the files that were written, which need not be the ones that `setup` would choose now. */
export function recordedTarget({ id, project, files }: Install, place: Place): Target {
  const target = targetOf(id, { ...place, root: project }, { scope: project ? 'project' : 'user' });
  const edits = target.edits.flatMap((edit) =>
    files.flatMap(({ purpose, file }) => (purpose === edit.purpose ? { ...edit, file } : [])),
  );
  return { ...target, edits };
}

function fileOf({ data }: StatePaths): string {
  return join(data, 'clients.json');
}
