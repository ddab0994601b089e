import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts a Node program that ends with this process, and gives the address that ends its first line. */
export async function startServer(
  args: string[],
  options: { cwd?: string; env: Record<string, string> },
): Promise<{ child: ChildProcess; address: string }> {
  const child = spawn(process.execPath, args, { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => child.kill());
  const [line] = (await once(createInterface({ input: child.stdout }), 'line')) as [string];
  return { child, address: line.slice(line.lastIndexOf(' ') + 1) };
}
