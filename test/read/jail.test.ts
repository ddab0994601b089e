import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Project } from '../support/project.ts';
import { read } from './support.ts';

const race = vi.hoisted(() => ({}) as Partial<Record<'beforeOpen' | 'afterOpen', (path: string) => void>>);

// The real file system, with a moment just before a path is opened and one just after.
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const openSync: typeof fs.openSync = (path, ...rest) => {
    race.beforeOpen?.(String(path));
    const descriptor = real.openSync(path, ...rest);
    race.afterOpen?.(String(path));
    return descriptor;
  };
  return { ...real, openSync };
});

test('paths and links that leave the root are refused', async () => {
  const project = new Project({ '../outside/a.txt': 'hidden', 'src/a.txt': 'shown' });
  fs.symlinkSync('../outside', project.path('folder'));
  fs.symlinkSync('../outside/a.txt', project.path('file.txt'));
  fs.symlinkSync('src/a.txt', project.path('inside.txt'));
  const outside = ['../outside/a.txt', 'src/../../outside/a.txt', '../none', 'folder/a.txt', 'file.txt'];
  for (const path of [...outside, join(project.scratch, 'outside/a.txt')]) {
    expect((await read(project, path)).text).toContain('[outside_root]');
  }
  expect((await read(project, 'inside.txt')).text).toMatch(/src\/a.txt, .*\n1\tshown/);
});

test.each(['src', 'src/a.txt'])('%s swapped for a link between the check and the read', async (swapped) => {
  const project = new Project({ '../outside/src/a.txt': 'hidden', 'src/a.txt': 'shown' });
  race.beforeOpen = (path) => {
    if (path !== project.path('src/a.txt')) return;
    race.beforeOpen = undefined;
    project.remove(swapped);
    fs.symlinkSync(join(project.scratch, 'outside', swapped), project.path(swapped));
  };
  const reply = await read(project, 'src/a.txt');
  expect([race.beforeOpen, reply.isError]).toEqual([undefined, true]);
  expect(reply.text).not.toContain('hidden');
});

test.skipIf(process.platform === 'win32')('a file that is saved as it is opened is indexed as saved', async () => {
  const project = new Project({ '../draft': 'def saved(): pass', 'a.py': 'def old(): pass' });
  race.afterOpen = (path) => {
    if (path !== project.path('a.py')) return;
    race.afterOpen = undefined;
    fs.renameSync(project.path('../draft'), path);
  };
  expect(await project.search('saved')).toEqual(['a.py:saved']);
  expect(race.afterOpen).toBeUndefined();
});

test.skipIf(process.platform === 'win32')('a named pipe is refused at once', async () => {
  const project = new Project({ 'src/a.txt': '' });
  execFileSync('mkfifo', [project.path('pipe')]);
  expect((await read(project, 'pipe')).text).toBe('[not_a_file] pipe is not a regular file.');
});
