import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

test("a new process's map follows every edit, and outlives damage to what was kept", async () => {
  const project = new Project({
    'base.py': 'class Store:\n    def load(self):\n        pass\n\nclass Queue:\n    def load(self):\n        pass\n',
    'names.py': 'from base import Store as Base\n',
    'disk.py': 'from names import Base\n\nclass Disk(Base):\n    def load(self):\n        pass\n',
  });
  const map = async () => (await project.run(['map'])).stdout;
  const first = await map();
  expect(first).toContain('Disk [is Store]');
  expect(await map()).toBe(first);

  const folder = join(project.pithHome, 'cache', 'indexes');
  const [kept] = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('map.json'));
  writeFileSync(join(folder, kept), '{"key":');
  expect(await map()).toBe(first);

  project.write({ 'names.py': 'from base import Queue as Base\n' });
  expect(await map()).toContain('Disk [is Queue]');
});

test('what was kept for a worktree goes some edits after the worktree does', async () => {
  const project = new Project({ 'a.py': 'def add():\n    pass\n' });
  project.commit();
  const worktree = join(project.scratch, 'branch');
  project.git('worktree', 'add', '-q', worktree);
  for (const folder of [project.root, worktree]) await project.call('get_repo_map', {}, { folder });
  const kept = () =>
    readdirSync(join(project.pithHome, 'cache'), { recursive: true }).filter((name) => name.endsWith('map.json'));
  expect(kept()).toHaveLength(2);

  project.git('worktree', 'remove', worktree);
  for (let edit = 0; edit < 30; edit++) {
    project.write({ 'a.py': `def add${edit}():\n    pass\n` });
    await project.snapshot();
  }
  expect(kept()).toHaveLength(1);
});
