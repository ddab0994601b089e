import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ThreadedTree } from '../../src/workspace/threaded-tree.ts';
import { Tree } from '../../src/workspace/tree.ts';
import { Project } from '../support/project.ts';

test('a walk on another thread finds the same files, and reports the same failure', async () => {
  const { root } = new Project({ 'a.py': 'a', 'é b/c.py': 'c', '.env': 'A=1', '.gitignore': 'out', 'out/d.py': 'd' });
  const [threaded, plain] = [new ThreadedTree(root), new Tree(root, { watch: false })];
  await Promise.all([threaded.refresh(), plain.refresh()]);
  expect([...threaded.files.keys()].sort()).toEqual(['.gitignore', 'a.py', 'é b/c.py']);
  expect([threaded.files, threaded.skipped]).toEqual([plain.files, plain.skipped]);

  rmSync(join(root, 'a.py'));
  expect(await threaded.refresh()).toContain('a.py');
  expect(threaded.files.has('a.py')).toBe(false);

  rmSync(root, { recursive: true });
  await expect(threaded.refresh()).rejects.toMatchObject({ code: 'root_missing' });
});
