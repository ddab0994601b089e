import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { stringify } from 'smol-toml';
import { listen } from '../../src/http/listen.ts';

/** Settings under which every tool answers, and none reaches past this process or its own stand-in for Codex. */
export async function standInSettings(model: string | undefined): Promise<string> {
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    response.end(JSON.stringify({ data: input.map((_, index) => ({ index, embedding: [1, index] })) }));
  }).unref();
  const openai = { model: 'stand-in', base_url: await listen(server, 0) };
  return stringify({
    learning: { enabled: true },
    embeddings: model ? { local: { model: resolve(model) } } : { provider: 'openai', openai },
    runner: { command: [process.execPath, fileURLToPath(new URL('codex-stand-in.js', import.meta.url))] },
    summary: { backend: 'heuristic' },
    shell: { allow: ['true'] },
    governance: { rate_per_second: 1_000_000 },
  });
}
