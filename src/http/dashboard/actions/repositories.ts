import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { freshnessOf } from '../../../operations/manage/freshness.ts';
import { codeOf, PithError } from '../../../support/error.ts';
import { unknownRepository } from '../../../workspace/registry.ts';
import { canonicalFolder } from '../../../workspace/roots.ts';
import { governed, quickAction, repositoriesOf, slowAction } from '../action.ts';

const MAX_FOLDERS = 2000;

const named = z.object({ id: z.string() });

export const repositories = quickAction(z.object({}), (_, context) =>
  repositoriesOf(context)
    .all()
    .map(({ id, root, origin }) => ({ id, root, origin })),
);

export const freshness = slowAction(named, ({ id }, context) => {
  const all = repositoriesOf(context).all();
  const repository = all.find((candidate) => candidate.id === id);
  if (!repository) throw unknownRepository(id, all);
  return freshnessOf(context.engine, repository);
});

/** Names of folders only, for the picker. */
export const folders = quickAction(z.object({ path: z.string().optional() }), ({ path }, { session }) => {
  const folder = canonicalFolder(path || session.folder);
  const names = subfolders(folder).sort((a, b) => a.localeCompare(b));
  return {
    path: folder,
    name: basename(folder),
    parent: dirname(folder) === folder ? undefined : dirname(folder),
    omitted: Math.max(0, names.length - MAX_FOLDERS),
    children: names.slice(0, MAX_FOLDERS).map((name) => ({
      name,
      path: join(folder, name),
      isCheckout: existsSync(join(folder, name, '.git')),
    })),
  };
});

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
      .map(({ name }) => name);
  } catch (error) {
    throw new PithError('unreadable', `${folder} cannot be listed (${codeOf(error)}).`);
  }
}

export const register = quickAction(named.extend({ root: z.string().min(1) }), ({ id, root }, context) =>
  governed(context, { name: 'register' }, () => context.engine.registry.register(id, root)),
);

export const unregister = quickAction(named, ({ id }, context) =>
  governed(context, { name: 'unregister' }, () => context.engine.registry.unregister(id)),
);

export const jobs = quickAction(z.object({}), (_, context) => context.jobs.state);

export const reindex = quickAction(
  z.object({ ids: z.array(z.string().max(256)).max(1000), full: z.boolean().default(false) }),
  ({ ids, full }, context) => context.jobs.add(ids, full),
);

export const cancel = quickAction(z.object({}), (_, context) => context.jobs.cancel());
