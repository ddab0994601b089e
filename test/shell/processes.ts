import { existsSync, readFileSync } from 'node:fs';

/** In a container nothing may collect an orphan that has ended, so it stays listed as a zombie. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
