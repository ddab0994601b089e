import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { listen } from '../../src/http/listen.ts';

const program = (name: string): string => fileURLToPath(new URL(`../../test/peers/bin/${name}`, import.meta.url));

/** A real Zoekt server on loopback, once it has loaded the repositories, which are given as name to folder. */
export async function startZoekt(
  repositories: Record<string, string>,
  indexFolder: string,
): Promise<{ url: string; child: ChildProcess }> {
  const env = { PATH: process.env.PATH, HOME: indexFolder };
  for (const [Name, folder] of Object.entries(repositories)) {
    const meta = join(indexFolder, 'repository.json');
    writeFileSync(meta, JSON.stringify({ Name }));
    const args = ['-index', indexFolder, '-disable_ctags', '-meta', meta, folder];
    execFileSync(program('zoekt-index'), args, { env, stdio: 'pipe' });
  }
  const reserved = createServer();
  const url = await listen(reserved, 0);
  await once(reserved.close(), 'close');
  const args = ['-index', indexFolder, '-rpc', '-listen', new URL(url).host];
  const child = spawn(program('zoekt-webserver'), args, { env, stdio: 'ignore' });
  while ((await loadedRepositories(url)) < Object.keys(repositories).length) {
    if (child.exitCode !== null) throw new Error(`zoekt-webserver exited with ${child.exitCode}`);
    await setTimeout(50);
  }
  return { url, child };
}

async function loadedRepositories(url: string): Promise<number> {
  try {
    const response = await fetch(`${url}/api/list`, { method: 'POST', body: '{"Q": ""}' });
    const { List } = (await response.json()) as { List: { Repos: unknown[]; Crashes: number } };
    return List.Crashes ? 0 : List.Repos.length;
  } catch {
    return 0;
  }
}
