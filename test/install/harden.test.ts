import { chmodSync, chownSync, mkdirSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { harden } from '../../src/storage/harden.ts';
import { AccessLists } from '../../src/storage/windows-acl.ts';
import { exposedPaths } from '../support/modes.ts';
import { Project } from '../support/project.ts';

const modeOf = (path: string) => statSync(path).mode & 0o777;

function withState(...files: string[]) {
  const project = new Project({ 'a.py': 'def greet(): pass\n' }, { git: false });
  const at = (path: string) => join(project.pithHome, path);
  for (const file of files) {
    mkdirSync(dirname(at(file)), { recursive: true, mode: 0o700 });
    writeFileSync(at(file), '', { mode: 0o600 });
  }
  return { project, at, paths: statePaths(project.pithHome) };
}

describe.skipIf(process.platform === 'win32')('modes', () => {
  test('the check, the doctor and the repair agree', async () => {
    const { project, at } = withState('data/token', 'state/shell-output/1', 'cache/models/a/b');
    const permissions = async () =>
      (await project.call('diagnose')).structured.findings.find(({ check }) => check === 'permissions');
    expect(await permissions()).toMatchObject({ status: 'ok' });
    const opened = ['data', 'data/token', 'cache/models/a/b', 'state/shell-output'].map(at);
    for (const path of opened) chmodSync(path, modeOf(path) | 0o044);

    const checked = project.run(['harden', '--check', '--json']);
    expect(checked.status).toBe(1);
    expect(JSON.parse(checked.stdout).exposed).toEqual(opened.map((path) => ({ path })));
    expect(modeOf(at('data/token'))).toBe(0o644);
    expect(await permissions()).toMatchObject({ message: expect.stringContaining('4 paths'), fix: 'pith harden' });

    expect(project.run(['harden'])).toMatchObject({ status: 0, stdout: expect.stringContaining('(4 paths)') });
    expect(exposedPaths(project.pithHome)).toEqual([]);
    expect([modeOf(at('data')), modeOf(at('data/token'))]).toEqual([0o700, 0o600]);
    expect(await permissions()).toMatchObject({ status: 'ok' });
  });

  test('links in the state are named, and what they lead to is left alone', () => {
    const { project, at, paths } = withState('data/token');
    chmodSync(project.root, 0o755);
    chmodSync(project.path('a.py'), 0o666);
    const links = { 'data/dangling': 'nowhere', 'data/folder': project.root, 'config.toml': project.path('a.py') };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, at(link));
    expect(harden(paths, { repair: true })).toEqual({ repaired: [], exposed: [], links: Object.keys(links).map(at) });
    expect([modeOf(project.root), modeOf(project.path('a.py'))]).toEqual([0o755, 0o666]);
  });

  test('a state folder that was moved behind a link is still the state', () => {
    const { project, at, paths } = withState('cache/index');
    const moved = join(project.scratch, 'big-disk');
    renameSync(at('cache'), moved);
    symlinkSync(moved, at('cache'));
    chmodSync(join(moved, 'index'), 0o640);
    expect(harden(paths, { repair: true }).repaired).toEqual([join(moved, 'index')]);
  });

  test('others may read the config, but not write it', () => {
    const { at, paths } = withState('config.toml');
    chmodSync(at('config.toml'), 0o644);
    expect(harden(paths, { repair: false }).exposed).toEqual([]);
    chmodSync(at('config.toml'), 0o666);
    expect(harden(paths, { repair: true }).repaired).toEqual([at('config.toml')]);
  });

  test.runIf(process.geteuid?.() === 0)("another user's folder is reported, and not entered", () => {
    const { at, paths } = withState('data/theirs/file');
    chownSync(at('data/theirs'), 12_345, 12_345);
    chmodSync(at('data/theirs/file'), 0o644);
    expect(harden(paths, { repair: true }).exposed).toEqual([
      { path: at('data/theirs'), cause: 'it belongs to another user' },
    ]);
    expect(modeOf(at('data/theirs/file'))).toBe(0o644);
  });
});

describe('access lists, against a model-written stand-in for icacls', () => {
  const USER = 'S-1-5-21-1-2-3-1001';
  const USUAL = `D:AI(A;OICIID;FA;;;SY)(A;OICIID;FA;;;BA)(A;OICIID;FA;;;${USER})`;

  function windows(lists: Record<string, string>, { keepsChanges = true } = {}) {
    const changes: string[][] = [];
    const permissions = new AccessLists((program, [path, ...args]) => {
      if (program === 'whoami.exe') return `"pc\\zoë","${USER}"\r\n`;
      if (args[0] === '/save') {
        const matched = Object.keys(lists).filter((name) => name === path || join(dirname(name), '*') === path);
        writeFileSync(args[1], matched.map((name) => `${basename(name)}\r\n${lists[name]}\r\n`).join(''), 'utf16le');
      } else {
        changes.push([path, ...args]);
        if (keepsChanges) lists[path] = `D:PAI(A;;FA;;;${USER})`;
      }
      return '';
    });
    return { permissions, changes };
  }

  test('strangers are removed, and the usual entries and denials are no fault', () => {
    const { at, paths } = withState('data/mémo.db', 'data/token', 'cache/index');
    const { permissions, changes } = windows({
      [at('data')]: USUAL,
      [at('data/mémo.db')]: `${USUAL}(A;;FR;;;S-1-5-21-1-2-3-10011)`,
      [at('data/token')]: `${USUAL}(D;;FA;;;WD)`,
      [at('cache')]: `${USUAL}(A;OICIID;0x1200a9;;;BU)(A;ID;0x1301bf;;;AU)`,
      [at('cache/index')]: USUAL,
    });
    const open = [at('data/mémo.db'), at('cache')];
    expect(harden(paths, { repair: false }, permissions).exposed).toEqual(open.map((path) => ({ path })));
    expect(changes).toEqual([]);
    expect(harden(paths, { repair: true }, permissions)).toEqual({ repaired: open, exposed: [], links: [] });
    expect(changes.map(([, ...args]) => args.join(' '))).toEqual([
      `/inheritance:r /grant:r *${USER}:F /remove:g *S-1-5-21-1-2-3-10011 /L /Q`,
      `/inheritance:r /grant:r *${USER}:(OI)(CI)F /remove:g *BU /remove:g *AU /L /Q`,
    ]);
  });

  test('a volume without lists, or a list that cannot be read, never passes', () => {
    const { at, paths } = withState('data/token', 'cache/index');
    const { permissions } = windows({ [at('data')]: 'D:NO_ACCESS_CONTROL' }, { keepsChanges: false });
    expect(harden(paths, { repair: true }, permissions).exposed).toEqual([
      { path: at('data'), cause: 'its file system did not keep the change' },
      { path: at('cache'), cause: 'icacls did not give its access list' },
    ]);
  });
});
