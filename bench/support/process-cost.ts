import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../src/support/collections.ts';

const SAMPLE_MS = 50;
const TICK_MS = 10;

export type ProcessCost = Record<'wall_ms' | 'cpu_ms' | 'peak_mb', number>;

/** Runs a command to its end. Memory is the peak of its whole process tree, sampled from Linux's /proc. */
export async function processCost(
  command: string,
  args: string[],
  options: { cwd: string; env: Record<string, string> },
): Promise<ProcessCost> {
  const cpuBefore = cpuOfEndedChildren();
  const start = performance.now();
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, residentKilobytes(String(child.pid)));
  }, SAMPLE_MS);
  const [status] = await once(child, 'exit').finally(() => clearInterval(sampler));
  if (status !== 0) throw new Error(`${command} exited with ${status}`);
  return { wall_ms: performance.now() - start, cpu_ms: cpuOfEndedChildren() - cpuBefore, peak_mb: peak / 1024 };
}

function cpuOfEndedChildren(): number {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [user, system] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(14);
  return (Number(user) + Number(system)) * TICK_MS;
}

export function residentKilobytes(pid: string): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return own + sum(children.map(residentKilobytes));
  } catch {
    // It ended between two samples.
    return 0;
  }
}

export function folderMegabytes(folder: string): number {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) =>
    statSync(join(folder, name)),
  );
  return sum(entries.filter((entry) => entry.isFile()).map(({ size }) => size)) / 1024 ** 2;
}
