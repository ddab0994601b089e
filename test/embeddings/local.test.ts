import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Matrix } from '../../src/embeddings/matrix.ts';
import { VectorCache } from '../../src/embeddings/vector-cache.ts';
import { toRow } from '../../src/embeddings/vectors.ts';
import { withConnection } from '../../src/storage/database.ts';
import { Project } from '../support/project.ts';
import {
  FILES,
  listen,
  MODEL_FILES,
  nearest,
  runCommand,
  safetensors,
  switchOn,
  TOKENS,
  useLocalModel,
} from './support.ts';

async function embedded(files = FILES) {
  const project = new Project(files);
  useLocalModel(project);
  await switchOn(project);
  return project;
}

test('the command switches semantic search on and off, and a running server follows', async () => {
  const project = new Project(FILES);
  useLocalModel(project);
  expect(await nearest(project, 'car')).toMatchObject({
    status: 'off',
    message: expect.stringContaining('pith index --embeddings'),
  });
  expect((await runCommand(project, ['index', '--embeddings'])).output).toContain('embeddings: 3 of 3');
  expect(await nearest(project, 'car')).toMatchObject({ status: 'ready', name: 'start_automobile', missing: 0 });
  expect((await nearest(project, 'Dog')).name).toBe('feedPuppy');
  expect((await project.call('get_index_status')).structured.embeddings).toMatchObject({ units: 3, coverage: 1 });
  expect((await runCommand(project, ['index', '--no-embeddings'])).output).toContain('embeddings: off');
  expect((await nearest(project, 'car')).status).toBe('off');
});

test('a query of unknown words is similar to nothing', async () => {
  expect([...(await nearest(await embedded(), 'zebra ???')).scores]).toEqual([0, 0, 0]);
});

test('after edits, the scores equal those of a fresh cache', async () => {
  const project = await embedded();
  const edits = [
    () => project.write({ '0.py': 'def check_weather():\n    pass\n' }),
    () => project.write({ 'a.py': 'def pay_invoice_for_vehicle():\n    pass\n', 'empty.py': '' }),
    () => project.remove('b.ts'),
    () => project.write({ 'copy/a.py': FILES['a.py'], 'a.py': FILES['a.py'] }),
  ];
  for (const [step, edit] of edits.entries()) {
    edit();
    const { scores } = await nearest(project, 'rain rain car money dog');
    const pithHome = join(project.scratch, `fresh${step}`);
    const engine = project.newEngine({ pithHome });
    await project.snapshot(engine);
    writeFileSync(join(pithHome, 'config.toml'), '[embeddings.local]\nmodel = "../model"');
    await switchOn(project, { engine });
    expect(scores).toEqual((await nearest(project, 'rain rain car money dog', engine)).scores);
  }
  expect((await nearest(project, 'rain')).name).toBe('check_weather');
});

test('a byte order mark and CRLF change no vector', async () => {
  const project = await embedded();
  project.write({ 'a.py': `\ufeff${FILES['a.py'].replaceAll('\n', '\r\n')}` });
  expect((await project.call('reindex')).structured.embeddings).toMatchObject({ coverage: 1, newly_embedded: 0 });
});

test('vectors whose bytes have changed are made again', async () => {
  const project = new Project(FILES);
  useLocalModel(project);
  await runCommand(project, ['index', '--embeddings']);
  const folder = join(project.pithHome, 'cache', 'vectors');
  const database = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.db'));
  const zeroing = 'UPDATE passages SET row = zeroblob(length(row)); UPDATE files SET rows = zeroblob(length(rows))';
  withConnection(join(folder, database), (connection) => connection.exec(zeroing));
  const { embeddings } = (await project.call('reindex')).structured;
  expect([embeddings.coverage, embeddings.newly_embedded > 0]).toEqual([1, true]);
  expect((await nearest(project, 'money')).name).toBe('send_invoice');
});

test('a damaged cache is rebuilt', async () => {
  const project = new Project(FILES);
  useLocalModel(project);
  await runCommand(project, ['index', '--embeddings']);
  const folder = join(project.pithHome, 'cache', 'vectors');
  const database = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.db'));
  writeFileSync(join(folder, database), 'x'.repeat(5000));
  expect((await nearest(project, 'money')).name).toBe('send_invoice');
});

test('a model is replaced by one with half floats, shared rows and token weights', async () => {
  const project = await embedded();
  const [one, minusHalf] = [0x3c00, 0xb800];
  const rows = TOKENS.map((token) => +/^(car|puppy)$/.test(token));
  const weights = TOKENS.map((token) => +/^(car|puppy|invoice)$/.test(token));
  useLocalModel(project, {
    'model.safetensors': safetensors({
      embeddings: ['F16', [2, 2], Uint16Array.of(minusHalf, one, one, 0)],
      mapping: ['I64', [TOKENS.length], BigInt64Array.from(rows, BigInt)],
      weights: ['F64', [TOKENS.length], Float64Array.from(weights)],
    }),
  });
  const cosines = [0, -0.5 / Math.hypot(0.5, 1), 1];
  expect([...(await nearest(project, 'car')).scores]).toEqual(cosines.map((cosine) => expect.closeTo(cosine, 2)));
});

test.each([
  ['cut short', MODEL_FILES['model.safetensors'].subarray(0, -8)],
  ['no table of token vectors', safetensors({ 'encoder.layer': ['F32', [1], Float32Array.of(1)] })],
  ['more tokens than its table', safetensors({ embeddings: ['F32', [1, 1], Float32Array.of(1)] })],
])('a bad model is refused, and embeddings stay off: %s', async (cause, weights) => {
  const project = new Project(FILES);
  useLocalModel(project, { 'model.safetensors': weights });
  expect(await switchOn(project)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  expect((await nearest(project, 'car')).status).toBe('off');
});

test('a hub model is downloaded once, and a broken download leaves no file', async () => {
  const project = new Project(FILES);
  let [requests, isBroken] = [0, true];
  const hub = await listen(({ url }, response) => {
    requests++;
    const file = Buffer.from(MODEL_FILES[url.replace('/some/model/resolve/main/', '')]);
    response.writeHead(200, { 'content-length': file.length, connection: 'close' });
    response.end(isBroken ? file.subarray(0, 10) : file);
  });
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_TOKEN', '');
  onTestFinished(() => vi.unstubAllEnvs());
  project.configure('[embeddings.local]\nmodel = "some/model"');
  expect((await project.call('probe_embeddings')).structured.error.kind).toBe('model_missing');
  expect(requests).toBe(0);
  expect((await switchOn(project)).text).toContain('Could not download tokenizer.json');
  expect(readdirSync(join(project.pithHome, 'cache/models/some/model'))).toEqual([]);
  isBroken = false;
  await switchOn(project);
  hub.stop();
  expect((await switchOn(project, { engine: project.newEngine() })).isError).toBe(false);
  expect((await nearest(project, 'car')).name).toBe('start_automobile');
});

test("a proxy's web page is not kept as the model", async () => {
  const project = new Project(FILES);
  const hub = await listen((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in'));
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_TOKEN', '');
  onTestFinished(() => vi.unstubAllEnvs());
  project.configure('[embeddings.local]\nmodel = "some/model"');
  expect((await switchOn(project)).text).toContain('a web page came instead');
  expect(readdirSync(join(project.pithHome, 'cache/models/some/model'))).toEqual([]);
});

test('the scan gives the cosine, for any number of dimensions', () => {
  const vector = (length: number) =>
    fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: length, maxLength: length });
  const vectors = fc
    .oneof(fc.integer({ min: 1, max: 70 }), fc.constant(3072))
    .chain((length) => fc.array(vector(length), { minLength: 2, maxLength: 5 }));
  const cosine = (a, b) =>
    a.reduce((sum, value, at) => sum + value * b[at], 0) / (Math.hypot(...a) * Math.hypot(...b) || 1);
  const agrees = ([query, ...rows]) => {
    const matrix = new Matrix(query.length);
    matrix.append(toRow(query));
    const firstRow = matrix.append(Buffer.concat([query, ...rows].map(toRow)));
    const scores = matrix.cosines(query, [{ firstRow, count: rows.length + 1, firstScore: 1 }], rows.length + 2);
    const expected = [0, ...[query, ...rows].map((row) => cosine(query, row))];
    for (const [at, score] of scores.entries()) expect(Math.abs(score - expected[at])).toBeLessThan(0.01);
  };
  fc.assert(fc.property(vectors, agrees), { seed: 1, numRuns: 40 });
});

test('eviction keeps the vectors in use and the newest others, and forgets a checkout that is gone', () => {
  const project = new Project({}, { git: false });
  const [here, gone] = [project.root, project.path('gone')].map(
    (root) => new VectorCache(join(project.scratch, 'vectors.db'), root),
  );
  project.onEnd(() => [here, gone].map(({ database }) => database.close()));
  const hashes = [...'abcdefgh'];
  const rows = hashes.map((_, at) => toRow([at, 9]));
  const kept = () => hashes.filter((hash) => here.passage(hash)).join('');
  here.addPassages(hashes, rows, 2);
  here.setFile('a.py', '1', Buffer.concat([rows[0], rows[3]]));
  gone.setFile('a.py', '1', rows[1]);

  here.evict(2, 3);
  expect([kept(), gone.file('a.py', '1')]).toEqual(['abcdefgh', undefined]);
  here.evict(2, 2);
  expect(kept()).toBe('adgh');
});

test("a search that embeds an edit forgets a removed worktree's vectors", async () => {
  const project = await embedded();
  project.commit();
  const folder = join(project.scratch, 'side');
  project.git('worktree', 'add', '-q', folder);
  await project.call('reindex', {}, { folder });
  const vectors = join(project.pithHome, 'cache', 'vectors');
  const file = readdirSync(vectors, { recursive: true }).find((name) => name.endsWith('.db'));
  const roots = () => withConnection(join(vectors, file), (db) => db.prepare('SELECT DISTINCT root FROM files').all());
  expect(roots()).toHaveLength(2);

  project.git('worktree', 'remove', folder);
  project.write({ 'c.py': 'def check_weather():\n    pass\n' });
  expect((await nearest(project, 'rain', project.newEngine())).name).toBe('check_weather');
  expect(roots()).toEqual([{ root: project.root }]);
});
