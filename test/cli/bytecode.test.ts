import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtFile } from '../../src/support/package.ts';
import { Project } from '../support/project.ts';

test('a command leaves bytecode for the next, and replaces what another Node cannot use', () => {
  const project = new Project({ 'a.py': 'def add(): pass' });
  const dist = join(project.scratch, 'dist');
  cpSync(builtFile(), dist, { recursive: true, filter: (path) => !/\.(wasm|bytecode)$/.test(path) });
  symlinkSync(builtFile('../node_modules'), join(project.scratch, 'node_modules'));
  const run = (word: string) =>
    spawnSync(process.execPath, [join(dist, 'pith.js'), word], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    });
  const kept = () => readdirSync(join(dist, 'chunks')).filter((name) => /^program.*\.bytecode$/.test(name));

  expect(run('no-such-command').status).toBe(1);
  expect(kept()).toEqual([]);
  const { stdout } = run('repos');
  expect(stdout).toContain('workspace');
  const file = join(dist, 'chunks', kept()[0]);
  expect(run('repos').stdout).toBe(stdout);

  writeFileSync(file, 'not for this engine');
  expect(run('repos').stdout).toBe(stdout);
  expect(readFileSync(file).length).toBeGreaterThan(100_000);
});
