import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../support/mcp.ts';
import { manyFiles, Project } from '../support/project.ts';
import { startServer } from '../support/servers.ts';
import { embeddingServer, FILES, nearest, runCommand, switchOn, useLocalModel, useServer } from './support.ts';

const KEY = 'test key/123';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('GEMINI_')) vi.stubEnv(name, '');
  vi.stubEnv('GEMINI_API_KEY', KEY).stubEnv('OPENAI_API_KEY', KEY);
});
afterEach(() => vi.unstubAllEnvs());

async function served(provider: string, settings = '', files = FILES) {
  const project = new Project(files);
  return { project, server: await useServer(project, provider, settings) };
}

const isBatch = ({ path }) => path.endsWith(':batchEmbedContents');
const quotaError = (quotaId: string, retryDelay: string) => ({
  error: { message: 'Quota exceeded', details: [{ violations: [{ quotaId }] }, { retryDelay }] },
});

describe('protocols', () => {
  test.each([
    ['gemini', '/v1beta/models/gemini-embedding-2:batchEmbedContents'],
    ['openai', '/embeddings'],
    ['ollama', '/api/embed'],
  ])('%s embeds in a batch and finds by meaning', async (provider, path) => {
    const { project, server } = await served(provider);
    await switchOn(project);
    expect(server.requests.find(({ texts }) => texts.length === 3).path).toBe(path);
    expect((await nearest(project, 'car')).name).toBe('start_automobile');
    expect((await project.call('probe_embeddings')).structured).toMatchObject({
      ok: true,
      endpoint: server.url,
      dimensions: 4,
      batching: true,
    });
  });

  test('Gemini gets the task as a prefix, or with its first model as a field', async () => {
    const { project, server } = await served('gemini');
    vi.stubEnv('GEMINI_OUTPUT_DIMENSIONALITY', '128');
    await switchOn(project);
    await nearest(project, 'car');
    expect(server.answered).toContain('title: b feedPuppy | text: export function feedPuppy() {\nreturn 3;\n}');
    expect(server.requests.at(-1)).toMatchObject({
      texts: ['task: code retrieval | query: car'],
      body: { outputDimensionality: 128 },
    });
    vi.stubEnv('GEMINI_MODEL', 'models/gemini-embedding-001');
    await switchOn(project);
    expect(server.requests.at(-1).body.requests[0].taskType).toBe('RETRIEVAL_DOCUMENT');
  });

  test.each([
    ['', { 'x-goog-api-key': KEY }, {}],
    ['bearer', { authorization: `Bearer ${KEY}` }, {}],
    ['query', {}, { token: KEY }],
  ])('Gemini auth mode "%s" sends the key in one place', async (mode, headers, query) => {
    const { project, server } = await served('gemini');
    vi.stubEnv('GEMINI_AUTH_MODE', mode).stubEnv('GEMINI_API_KEY_QUERY_PARAM', 'token');
    await project.call('probe_embeddings');
    const [request] = server.requests;
    expect(Object.fromEntries(Object.entries(request.headers).filter(([, value]) => value.includes(KEY)))).toEqual(
      headers,
    );
    expect(Object.fromEntries(request.searchParams)).toEqual(query);
  });

  test.each([
    ['refuses batches', [404, 'no such route']],
    ['merges a batch into one vector', [200, { embeddings: [{ values: [1, 0, 0, 0] }] }]],
  ])('a proxy that %s gets single requests, in later runs too, until a probe finds better', async (_, reply) => {
    const { project, server } = await served('gemini');
    server.fault = (request) => (isBatch(request) ? reply : undefined);
    await switchOn(project);
    project.write({ 'c.py': 'def weather(): pass\ndef other(): pass\n' });
    expect((await nearest(project, 'rain', project.newEngine())).name).toBe('weather');
    expect(server.requests.filter(isBatch)).toHaveLength(1);
    expect((await project.call('probe_embeddings')).structured.batching).toBe(false);
    server.fault = () => undefined;
    expect((await project.call('probe_embeddings')).structured.batching).toBe(true);
  });

  test('one batch that is too large does not end batching', async () => {
    const { project, server } = await served('gemini');
    server.fault = (request) => (isBatch(request) && request.texts.length > 2 ? [413, ''] : undefined);
    await switchOn(project);
    project.write({ 'c.py': 'def weather(): pass\ndef other(): pass\n' });
    await nearest(project, 'rain');
    expect(isBatch(server.requests.at(-1))).toBe(true);
  });

  test('a proxy without batches makes progress on a quota smaller than a batch', async () => {
    const { project, server } = await served('gemini');
    let quota = 0;
    server.fault = (request) => {
      if (isBatch(request)) return [404, ''];
      return quota-- > 0 ? undefined : [429, quotaError('PerDay', '0s')];
    };
    for (let day = 0; day < 3; day++) {
      quota = 2;
      await switchOn(project);
    }
    expect((await project.call('get_index_status')).structured.embeddings.coverage).toBe(1);
  });

  test('a text that the server rejects does not mark it as unable to batch', async () => {
    const { project, server } = await served('gemini');
    server.fault = ({ texts }) => (texts.join().includes('Puppy') ? [400, 'too long'] : undefined);
    expect((await switchOn(project)).isError).toBe(true);
    server.fault = () => undefined;
    await switchOn(project);
    expect(isBatch(server.requests.at(-1))).toBe(true);
  });
});

describe('the cache', () => {
  test('only changed text is sent again, whatever happens to the index', async () => {
    const { project, server } = await served('openai');
    await runCommand(project, ['index', '--embeddings']);
    server.answered.length = 0;
    rmSync(join(project.pithHome, 'cache', 'indexes'), { recursive: true });
    await project.call('reindex', { full: true, index_embeddings: false });
    await switchOn(project);
    project.write({ 'a.py': `def weather():\n    pass\n\n\n${FILES['a.py']}` });
    expect((await nearest(project, 'rain')).name).toBe('weather');
    expect(server.answered).toEqual(['test', 'rain', 'a weather\ndef weather():\npass']);
  });

  test('a killed run resumes, and pays for nothing twice', async () => {
    const { project, server } = await served('ollama', 'batch_size = 7', manyFiles(3, 10));
    const child = project.start(['index', '--embeddings']);
    server.fault = () => (server.requests.length === 4 && child.kill('SIGKILL') ? 'hang' : undefined);
    await new Promise((resolve) => child.once('exit', resolve));
    expect((await project.call('get_index_status')).structured.embeddings).toMatchObject({ embedded_units: 10 });
    expect((await project.call('diagnose')).text).toContain('warning embeddings: 10 of 30');
    expect((await project.call('reindex')).structured.embeddings).toMatchObject({ coverage: 1, newly_embedded: 16 });
    expect(server.answered.filter((text) => text.includes('work_'))).toHaveLength(30);
  });

  test('a search after a large change embeds a bounded part, says so, and the next goes on', async () => {
    const { project, server } = await served('ollama');
    await switchOn(project);
    project.write(manyFiles(20));
    expect(await nearest(project, 'car')).toMatchObject({
      name: 'start_automobile',
      warnings: ['embeddings_incomplete'],
    });
    expect(server.answered.filter((text) => text.includes('work_'))).toHaveLength(256);
    expect(await nearest(project, 'car')).toMatchObject({ missing: 0, warnings: [] });
  });

  test('if only the edit cannot be embedded, the rest answers and the gap is named', async () => {
    const { project, server } = await served('ollama');
    await switchOn(project);
    project.write({ 'b.ts': 'export function weather() {}\n' });
    server.fault = ({ texts }) => (texts[0].includes('weather') ? [400, 'too long'] : undefined);
    expect(await nearest(project, 'car')).toMatchObject({ name: 'start_automobile', missing: 1 });
    expect(await nearest(project, 'dog')).toMatchObject({ name: undefined, warnings: ['embeddings_incomplete'] });
  });

  test('vectors of another length are refused, not compared', async () => {
    const { project, server } = await served('ollama');
    await switchOn(project);
    server.fault = () => [200, { embeddings: [[1, 2]] }];
    expect(await nearest(project, 'car')).toMatchObject({ status: 'unavailable', kind: 'model_changed' });
  });
});

vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: vi.fn(timers.setTimeout) };
});

/** Stops the date, so that each wait that is asked for is exact. */
function recordWaits() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { mock } = vi.mocked(setTimeout).mockClear();
  return () => mock.calls.map(([ms]) => ms);
}

describe('limits and failures', () => {
  test.each([
    ['RetryInfo', [429, quotaError('RequestsPerMinute', '0.7s')]],
    ['Retry-After', [503, 'busy', { 'retry-after': '0.7' }]],
  ])('indexing waits as long as %s asks', async (_, refusal) => {
    const { project, server } = await served('gemini');
    server.fault = () => (server.requests.length === 2 ? refusal : undefined);
    const waits = recordWaits();
    expect((await switchOn(project)).structured.embeddings.coverage).toBe(1);
    expect(waits()).toEqual([700]);
  });

  test('a dropped connection is tried again', async () => {
    const { project, server } = await served('openai');
    server.fault = () => (server.requests.length === 2 ? 'drop' : undefined);
    expect((await switchOn(project)).structured.embeddings.coverage).toBe(1);
  });

  test('a daily quota stops the run at once', async () => {
    const { project, server } = await served('gemini');
    server.fault = (request) => (isBatch(request) ? [429, quotaError('RequestsPerDayPerProject', '0.1s')] : undefined);
    expect((await switchOn(project)).text).toContain('When the quota is back');
    expect(server.requests.filter(isBatch)).toHaveLength(1);
  });

  test('a search does not wait out a rate limit, and does not ask again before it ends', async () => {
    const { project, server } = await served('openai');
    await switchOn(project);
    server.requests.length = 0;
    server.fault = () => [429, 'slow down', { 'retry-after': '60' }];
    for (const query of ['car', 'dog']) expect((await nearest(project, query)).kind).toBe('rate_limited');
    expect(server.requests).toHaveLength(1);
  });

  test('the rate in the config spaces requests', async () => {
    const { project } = await served('openai', 'texts_per_minute = 600\nbatch_size = 1');
    await project.snapshot();
    const waits = recordWaits();
    await switchOn(project);
    expect(waits()).toEqual([100, 200, 300]);
  });

  test.each([
    ['authentication', [400, { error: { message: `Bad key ${KEY}`, details: [{ reason: 'API_KEY_INVALID' }] } }]],
    ['authentication', [401, `denied: ?key=${encodeURIComponent(KEY)} ?key=test+key%2F123`]],
    ['not_found', [404, { error: 'no such model' }]],
    ['rejected', [400, { error: { message: 'too long' } }]],
    ['quota_exhausted', [429, { error: { code: 'insufficient_quota' } }]],
    ['server_error', [500, '']],
    ['invalid_response', [200, '<html>']],
    ['timeout', 'hang'],
  ])('the probe names %s, with a fix and without the key', async (kind, fault) => {
    const { project, server } = await served('gemini', fault === 'hang' ? 'timeout_ms = 50' : '', {});
    server.fault = () => fault;
    const reply = await project.call('probe_embeddings', { response_mode: 'full' });
    expect(reply.structured).toMatchObject({ ok: false, endpoint: server.url, error: { kind } });
    expect(reply.text).toMatch(/\nfix: \w/);
    expect(JSON.stringify(reply)).not.toMatch(/test.{1,3}key/);
  });

  test('with the server down or no key, calls say why, and the keyword index still updates', async () => {
    const { project, server } = await served('gemini');
    await switchOn(project);
    vi.stubEnv('GEMINI_API_KEY', '');
    expect((await nearest(project, 'car')).kind).toBe('missing_key');
    vi.stubEnv('GEMINI_API_KEY', KEY);
    server.stop();
    project.write({ 'c.py': 'def weather(): pass\n' });
    expect((await project.call('reindex')).structured).toMatchObject({ added: 1, warnings: ['embedding_unavailable'] });
    expect(await nearest(project, 'car')).toMatchObject({ status: 'unavailable', kind: 'unreachable' });
    expect((await project.call('diagnose')).text).toContain('error embeddings: No answer');
  });
});

describe('what leaves the machine', () => {
  test('a key in the environment sends nothing, and an agent cannot name a provider', async () => {
    const project = new Project(FILES);
    const server = await embeddingServer();
    const env = { GEMINI_API_KEY: KEY, GEMINI_BASE_URL: server.url };
    useLocalModel(project);
    const { call } = await connect(project, { args: ['--tools', 'all'], env });
    const refused = await call('reindex', { index_embeddings: true, embedding_provider: 'gemini' });
    expect(refused.text).toContain('[provider_not_chosen]');
    expect((await call('reindex', { index_embeddings: true })).text).toContain('by local');
    for (const tool of ['probe_embeddings', 'diagnose']) await call(tool);
    await call('search_source', { query: 'car' });
    expect((await runCommand(project, ['index', '--embeddings', 'gemini', '--dry-run'], env)).output).toContain(
      server.url,
    );
    expect(server.requests).toEqual([]);

    expect((await runCommand(project, ['index', '--embeddings', 'gemini'], env)).output).toContain('3 of 3');
    expect((await call('get_index_status')).text).toContain('by gemini');
    const stored = readdirSync(project.pithHome, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(stored.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual([]);
  });

  test('a provider in the config gets nothing from a repository that is off, or that was on with another', async () => {
    const { project, server } = await served('openai');
    await project.call('reindex');
    expect((await nearest(project, 'car')).status).toBe('off');
    useLocalModel(project);
    await switchOn(project);
    const later = await useServer(project, 'openai');
    expect((await nearest(project, 'car')).kind).toBe('settings_changed');
    expect((await project.call('reindex')).structured.warnings).toEqual(['embedding_unavailable']);
    expect([...server.requests, ...later.requests]).toEqual([]);
  });

  test("a daemon with another environment does not send the caller's code to its own address", async () => {
    const project = new Project(FILES);
    const [ours, daemons] = [await embeddingServer(), await embeddingServer()];
    const envFor = ({ url }) => ({ GEMINI_API_KEY: KEY, GEMINI_BASE_URL: url });
    await startServer(project, ['serve', '--daemon'], { env: envFor(daemons) });
    await runCommand(project, ['index', '--embeddings', 'gemini'], envFor(ours));
    expect((await runCommand(project, ['status'], envFor(ours))).output).toContain('embeddings: 3 of 3');
    expect(daemons.requests).toEqual([]);
  });

  test('switching off stops a run that is under way', async () => {
    const { project, server } = await served('ollama', 'batch_size = 1');
    server.fault = () => void (server.requests.length === 2 && project.run(['index', '--no-embeddings']));
    expect((await switchOn(project)).text).toContain('switched off');
    expect(server.requests).toHaveLength(2);
  });

  test('secrets are masked in code and in queries, and secret files are not sent', async () => {
    const token = `ghp_${'aB3'.repeat(12)}`;
    const files = { 'a.py': `def pay_invoice():\n    return "${token}"\n`, '.env': 'PASSWORD=hunter2\n' };
    const { project, server } = await served('openai', '', files);
    await switchOn(project);
    await nearest(project, `why is ${token} refused`);
    expect(server.answered.filter((text) => text.includes('ghp_[masked'))).toHaveLength(2);
    expect(server.answered.join()).not.toMatch(/aB3|hunter2/);
  });

  test("OpenAI's key goes to another server only when named, and redirects are not followed", async () => {
    const { project, server } = await served('openai');
    await switchOn(project);
    expect(server.requests[0].headers.authorization).toBeUndefined();
    const named = await useServer(project, 'openai', 'api_key_env = "OPENAI_API_KEY"');
    named.fault = () => [307, '', { location: `${server.url}/elsewhere` }];
    expect((await switchOn(project)).isError).toBe(true);
    expect(named.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(server.requests.map(({ path }) => path)).not.toContain('/elsewhere');
  });

  test('a base URL with a password is refused without being shown', async () => {
    const project = new Project(FILES);
    const server = await embeddingServer();
    project.configure('[embeddings]\nprovider = "gemini"');
    vi.stubEnv('GEMINI_BASE_URL', server.url.replace('//', '//me:hunter2@'));
    const reply = await project.call('probe_embeddings');
    expect(reply.structured.error.kind).toBe('invalid_settings');
    expect(JSON.stringify(reply)).not.toContain('hunter2');
  });
});
