import { existsSync } from 'node:fs';
import * as z from 'zod';
import { indexPath } from '../../index/store.ts';
import { defineOperation } from '../operation.ts';
import { detail, offset } from '../parameters.ts';
import { pageData, pageFooter } from '../render.ts';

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
    return {
      parts: Math.max(0, all.length - offset),
      render(shown) {
        const page = { offset, shown, total: all.length };
        const repositories = all.slice(offset, offset + shown);
        const lines = repositories.map(({ repo_id, origin, available, indexed }) => {
          const notes = [
            origin,
            available === false && 'folder missing',
            indexed !== undefined && (indexed ? 'indexed' : 'not indexed yet'),
          ];
          return `${repo_id} (${notes.filter(Boolean).join(', ')})`;
        });
        const text = [...lines, ...pageFooter(page, 'repositories')].join('\n');
        return {
          text: text || 'No repositories. Run: pith register --repo-id ID --root DIR',
          data: { repositories, ...pageData(page) },
        };
      },
    };
  },
});
