import { expect, test } from 'vitest';
import { headCommit } from '../../src/workspace/git.ts';
import { Project } from '../support/project.ts';

test('the commit follows every way of moving HEAD', async () => {
  const project = new Project({ 'a.txt': 'a' });
  project.git('init', '-q', '-b', 'main');
  project.git('config', 'core.logAllRefUpdates', 'false');
  expect(await headCommit(project.root)).toBeNull();
  for (const move of [
    ['commit', '--allow-empty', '-m', 'one'],
    ['commit', '--allow-empty', '-m', 'two'],
    ['pack-refs', '--all'],
    ['commit', '--allow-empty', '--amend', '-m', 'three'],
    ['checkout', '-b', 'feature/x', 'main~'],
    ['update-ref', 'refs/heads/feature/x', 'main'],
    ['checkout', '--detach', 'main~'],
    ['reset', '--soft', 'main'],
  ]) {
    project.git(...move);
    expect(await headCommit(project.root), move.join(' ')).toBe(project.git('rev-parse', 'HEAD').trim());
  }
});
