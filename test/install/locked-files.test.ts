import { afterEach, expect, test, vi } from 'vitest';

const { renameSync, rmSync } = vi.hoisted(() => ({ renameSync: vi.fn(), rmSync: vi.fn() }));
vi.mock('node:fs', () => ({ renameSync, rmSync }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.resetAllMocks();
});

function on(platform: NodeJS.Platform) {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.resetModules();
  return import('../../src/support/locked-files.ts');
}

const failWith = (code: string) => () => {
  throw Object.assign(new Error(code), { code });
};

test('on Windows a brief lock is outwaited, and a lasting one or another error is thrown', async () => {
  const { renamePath, removePath } = await on('win32');
  renameSync.mockImplementationOnce(failWith('EPERM')).mockImplementationOnce(failWith('EBUSY'));
  renamePath('a', 'b');
  expect(renameSync.mock.calls).toEqual(Array(3).fill(['a', 'b']));

  rmSync.mockImplementationOnce(failWith('ENOENT'));
  expect(() => removePath('a')).toThrow('ENOENT');
  let now = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => (now += 500));
  rmSync.mockImplementation(failWith('EBUSY'));
  expect(() => removePath('a')).toThrow('EBUSY');
});

test('elsewhere those errors are final', async () => {
  const { renamePath } = await on('linux');
  renameSync.mockImplementationOnce(failWith('EPERM'));
  expect(() => renamePath('a', 'b')).toThrow('EPERM');
});
