import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PITH, Project } from '../support/project.ts';

const isRoot = process.getuid?.() === 0;
/** Modes do not bind root until it gives this up. */
const AS_A_USER = isRoot ? ['setpriv', '--bounding-set=-dac_override'] : [];
const modesBind =
  process.platform !== 'win32' && (!isRoot || spawnSync('setpriv', [...AS_A_USER.slice(1), 'true']).status === 0);

test.runIf(modesBind).each([false, true])('read-only state gives its path and the fix (used before: %s)', (isUsed) => {
  const project = new Project({ 'a.py': 'def brew(): pass\n' });
  project.configure('');
  if (isUsed) project.run(['search', 'brew']);
  execFileSync('chmod', ['-R', 'a-w', project.pithHome]);
  project.onEnd(() => execFileSync('chmod', ['-R', 'u+w', project.pithHome]));
  for (const args of [['search', 'brew'], ['gain']]) {
    const [program, ...rest] = [...AS_A_USER, process.execPath, PITH, ...args];
    const { status, stderr } = spawnSync(program, rest, { cwd: project.root, env: project.env, encoding: 'utf8' });
    expect(stderr).toMatch(/\[permission_denied\] .*pith-home.*PITH_HOME/);
    expect(status).toBe(1);
  }
});

test.skipIf(process.platform === 'win32')('a deleted working directory is named as the cause', () => {
  const project = new Project();
  const line = 'mkdir gone && cd gone && rmdir ../gone && "$0" "$1" search brew';
  const options = { cwd: project.root, env: project.env, encoding: 'utf8' } as const;
  expect(spawnSync('sh', ['-c', line, process.execPath, PITH], options).stderr).toContain(
    'working directory has been deleted',
  );
});
