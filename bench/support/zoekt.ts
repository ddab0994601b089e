import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { listen } from '../../src/http/listen.ts';

const START_TIMEOUT_MS = 30_000;

const program = (name: string): string => fileURLToPath(new URL(`../../test/peers/bin/${name}`, import.meta.url));

/** A real Zoekt server on loopback, once it has loaded the repositories, which are given as name to folder. */
export async function startZoekt(
  repositories: Record<string, string>,
  indexFolder: string,
): Promise<{ url: string; child: ChildProcess }> {
  const env = { PATH: process.env.PATH, HOME: indexFolder };
  for (const [at, [Name, folder]] of Object.entries(repositories).entries()) {
    const own = join(indexFolder, String(at));
    execFileSync(program('zoekt-index'), ['-index', own, '-disable_ctags', folder], { env, stdio: 'pipe' });
    // zoekt-index names a repository after its folder. A file beside each shard gives it another name.
    for (const shard of readdirSync(own)) {
      renameSync(join(own, shard), join(indexFolder, `${at}-${shard}`));
      writeFileSync(join(indexFolder, `${at}-${shard}.meta`), JSON.stringify({ Name }));
    }
  }
  const reserved = createServer();
  const url = await listen(reserved, 0);
  await once(reserved.close(), 'close');
  const args = ['-index', indexFolder, '-rpc', '-listen', new URL(url).host];
  const child = spawn(program('zoekt-webserver'), args, { env, stdio: 'ignore' });
  const deadline = Date.now() + START_TIMEOUT_MS;
  while ((await loadedRepositories(url)) < Object.keys(repositories).length) {
    if (child.exitCode !== null || Date.now() > deadline) {
      child.kill();
      throw new Error('zoekt-webserver did not load the repositories.');
    }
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
