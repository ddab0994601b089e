import { type Stats, statSync } from 'node:fs';

const fields = new Float64Array(4);
const words = new Uint32Array(fields.buffer);

/**
 * A non-zero number that changes when a file does. It includes the change time, which programs cannot set back, so
 * an edit that keeps size and modification time still shows.
 */
export function stampOf(stats: Stats): number {
  fields[0] = stats.size;
  fields[1] = stats.mtimeMs;
  fields[2] = stats.ctimeMs;
  fields[3] = stats.ino;
  let low = 0x9e3779b9;
  let high = 0x85ebca6b;
  for (const word of words) {
    low = Math.imul(low ^ word ^ (low >>> 15), 0x2c1b3c6d);
    high = Math.imul(high ^ word ^ (high >>> 13), 0x297a2d39);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

/** The stamp of whatever is at `path`, or 0 where there is nothing. */
export function stampAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stampOf(stats) : 0;
}

/** Whether a second write could still fall in the same tick of the file system's clock and leave the stamp as it is. */
export function isRacy(stats: Stats): boolean {
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stats.ctimeMs) < tickMs;
}
