import { existsSync } from 'node:fs';
import * as z from 'zod';
import { indexPath } from '../../index/store.ts';
import { defineOperation } from '../operation.ts';
import { pagedList } from '../paged-list.ts';
import { detail, offset } from '../parameters.ts';

export const listRepositories = defineOperation({
  name: 'list_repositories',
  command: 'repos',
  toolset: 'manage',
  description: 'The ids that repo_id accepts: the workspace, registered repositories and their worktrees.',
  purpose:
    'Which repos, what projects, checkouts or worktrees are registered, configured, known or available? All the ' +
    'repositories that I can query or have access to.',
  followups: ['get_repo_map'],
  input: z.object({ response_mode: detail, offset }),
  advertised: [],
  run({ response_mode, offset }, call) {
    const local = call.repositories.all().map(({ id, root, origin, family }) => ({
      repo_id: id,
      origin,
      available: existsSync(root),
      indexed: response_mode === 'full' ? existsSync(indexPath(call.engine.paths.cache, family)) : undefined,
    }));
    const remote = call.repositories.remote.map(({ id }) => ({ repo_id: id, origin: 'zoekt' }));
    const all: { repo_id: string; origin: string; available?: boolean; indexed?: boolean }[] = [...local, ...remote];
    return pagedList(all, offset, {
      noun: 'repositories',
      empty: 'No repositories. Run: pith register --repo-id ID --root DIR',
      line({ repo_id, origin, available, indexed }) {
        const notes = [
          origin,
          available === false && 'folder missing',
          indexed !== undefined && (indexed ? 'indexed' : 'not indexed yet'),
        ];
        return `${repo_id} (${notes.filter(Boolean).join(', ')})`;
      },
      row: (repository) => repository,
    });
  },
});
