import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Call } from '../../src/operations/call.ts';
import { similarities } from '../../src/operations/embeddings/similarities.ts';
import { findOperation } from '../../src/operations/registry.ts';
import type { Project } from '../support/project.ts';
import { mockServer } from '../support/servers.ts';

/** The meanings that the test models know: each row is one dimension. */
const MEANINGS = [
  ['car', 'automobile', 'vehicle'],
  ['money', 'invoice', 'payment'],
  ['dog', 'puppy'],
  ['rain', 'weather'],
];

export const FILES = {
  'a.py': 'def start_automobile():\n    return 1\n\n\ndef send_invoice():\n    return 2\n',
  'b.ts': 'export function feedPuppy() {\n  return 3;\n}\n',
};

const vectorOf = (passage: string) =>
  MEANINGS.map((words) => +words.some((word) => passage.toLowerCase().includes(word)));

export function safetensors(tensors: Record<string, [dtype: string, shape: number[], values: ArrayBufferView]>) {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, [dtype, shape, { byteLength }]]) => {
    end += byteLength;
    return [name, { dtype, shape, data_offsets: [end - byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const parts = [BigUint64Array.of(BigInt(header.length)), header, ...Object.values(tensors).map(([, , data]) => data)];
  return Buffer.concat(parts.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength)));
}

export const TOKENS = ['[UNK]', ...MEANINGS.flat()];

export const MODEL_FILES = {
  'tokenizer.json': JSON.stringify({
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: { type: 'WordPiece', unk_token: '[UNK]', vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])) },
  }),
  // The unknown token has a large vector, which must be left out.
  'model.safetensors': safetensors({
    embeddings: ['F32', [TOKENS.length, 4], Float32Array.from([9, 9, 9, 9, ...TOKENS.slice(1).flatMap(vectorOf)])],
  }),
};

export function useLocalModel(project: Project, files = {}) {
  const folder = join(project.scratch, 'model');
  mkdirSync(folder, { recursive: true });
  for (const [name, data] of Object.entries({ ...MODEL_FILES, ...files })) writeFileSync(join(folder, name), data);
  project.configure(`[embeddings.local]\nmodel = ${JSON.stringify(folder)}`);
}

export async function listen(handler) {
  const { server, url } = await mockServer(handler);
  return { url, stop: () => server.close().closeAllConnections() };
}

/** Speaks all three protocols. `fault` may return `[status, body, headers]`, "hang" or "drop" for a request. */
export async function embeddingServer() {
  const server = { requests: [], answered: [], fault: (_request) => undefined, url: '', stop() {} };
  const listening = await listen(async (incoming, response) => {
    const body = JSON.parse(await text(incoming));
    const { pathname: path, searchParams } = new URL(incoming.url, server.url);
    const texts = body.input ?? (body.requests ?? [body]).map(({ content }) => content.parts[0].text);
    const request = { path, searchParams, headers: incoming.headers, body, texts };
    server.requests.push(request);
    const fault = server.fault(request);
    if (fault === 'hang') return;
    if (fault === 'drop') return incoming.socket.destroy();
    if (!fault) server.answered.push(...texts);
    const [status, reply, headers] = fault ?? [200, replyTo(path, texts.map(vectorOf))];
    response.writeHead(status, headers).end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  return Object.assign(server, listening);
}

function replyTo(path: string, vectors: number[][]) {
  if (path.endsWith(':embedContent')) return { embedding: { values: vectors[0] } };
  if (path.endsWith(':batchEmbedContents')) return { embeddings: vectors.map((values) => ({ values })) };
  if (path === '/api/embed') return { embeddings: vectors };
  return { data: vectors.map((embedding, index) => ({ index, embedding })).reverse() };
}

export async function useServer(project: Project, provider: string, settings = '') {
  const server = await embeddingServer();
  project.configure(
    `[embeddings]\nprovider = "${provider}"\n[embeddings.${provider}]\nbase_url = "${server.url}"\n${settings}`,
  );
  return server;
}

export const switchOn = (project: Project, session = {}) =>
  project.call('reindex', { index_embeddings: true }, session);

/** What the ranker is given, with the name of the unit that is nearest to the query. */
export async function nearest(project: Project, query: string, engine = project.engine) {
  const call = new Call(engine, { folder: project.root }, engine.configFile.current(), findOperation('reindex'), {});
  const opened = await call.open(undefined);
  const result = await similarities(call, opened, query);
  const best = Math.max(...(result.scores ?? []));
  const name = best > 0 ? opened.snapshot.nameOf(result.scores.indexOf(best)) : undefined;
  return { ...result, name, warnings: [...call.warnings.keys()] };
}

/** Runs the built command without blocking the servers of this process. */
export async function runCommand(project: Project, args: string[], env = {}) {
  const child = project.start(args, { env });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status, output: stdout + stderr };
}
