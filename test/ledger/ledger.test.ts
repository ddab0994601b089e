import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { signBatch, verifyBatch } from '../../src/ledger/batch.ts';
import { deferEvent, deferredFolder } from '../../src/ledger/deferred.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { pythonModule, read } from '../read/support.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

const countTokens = await tokenCounter();

function ledgerOf(project: Project, entries = 0) {
  const ledger = new Ledger(statePaths(project.pithHome));
  project.onEnd(() => ledger.close());
  for (let n = 0; n < entries; n++) ledger.append(event(n));
  return ledger;
}

const event = (sent: number) =>
  ({ kind: 'tool', name: 'read_source', sent, baseline: { tokens: 100 }, tokenizer: 'o200k_base' }) as const;
const last = (ledger: Ledger) => ledger.feed().entries.at(-1);
const gain = (project: Project) => JSON.parse(project.run(['gain', '--json']).stdout);

test('every call is entered with exact counts, and without its text', async () => {
  const project = new Project({ 'hidden_name.py': pythonModule(30) });
  const ledger = ledgerOf(project);
  const map = await read(project, 'hidden_name.py', { query: '' });
  expect(last(ledger)).toMatchObject({ name: 'read_source', repo: 'project', sent: countTokens(map.text) });
  const full = await read(project, 'hidden_name.py', { mode: 'full' });
  expect(ledger.feed().entries[0].baseline).toBe(countTokens(full.text.split('\n').slice(2).join('\n')));
  await read(project, 'missing.py');
  expect(last(ledger)).toMatchObject({ seq: 3, failed: true, baseline: 0 });
  expect(readFileSync(ledger.file, 'utf8')).not.toMatch(/hidden_name|step_|missing/);
  if (process.platform !== 'win32') expect(statSync(ledger.file).mode & 0o077).toBe(0);

  project.configure('[ledger]\ntokenizer = "cl100k_base"');
  project.write({ 'a.txt': 'こんにちは世界、ありがとうございます' });
  const { text, tokens } = await read(project, 'a.txt');
  expect(last(ledger)).toMatchObject({ tokenizer: 'cl100k_base', sent: (await tokenCounter('cl100k_base'))(text) });
  expect(last(ledger)?.sent).not.toBe(tokens);
});

test('the baseline is what the agent would have seen', async () => {
  const project = new Project({
    'huge.log': 'request 12 served in 34 ms from the cache of the server\n'.repeat(100_000),
  });
  const ledger = ledgerOf(project);
  const head = await read(project, 'huge.log', { mode: 'lines:1-20' });
  expect(last(ledger)?.baseline).toBeLessThan(head.tokens);
  await read(project, 'huge.log', { mode: 'lines:1-20', known: head.version });
  expect(last(ledger)?.baseline).toBeLessThan(head.tokens);
  await read(project, 'huge.log');
  expect(last(ledger)?.baseline).toBe(25_000);

  const paths = statePaths(project.pithHome);
  const output = 'some output\n'.repeat(900_000);
  deferEvent(paths, { kind: 'shell', name: 'make', sentText: 'ok', baselineText: output });
  await ledger.settle('o200k_base');
  expect(last(ledger)).toMatchObject({ name: 'make', sent: 1, baseline: countTokens(output.slice(0, 30_000)) });
  expect(readdirSync(deferredFolder(paths))).toEqual([]);
});

test('a cut read that is followed by a full one is a loss', async () => {
  const project = new Project({ 'a.py': pythonModule(30) });
  const map = await read(project, 'a.py');
  expect(gain(project).total.saved).toBeGreaterThan(0);
  await read(project, 'a.py', { mode: 'signatures' });
  await read(project, 'a.py', { mode: 'full' });
  expect(gain(project).total.saved).toBeLessThan(-map.tokens);
  expect(project.run(['gain']).stdout).toMatch(/^Net saved, measured: -\d[\s\S]*\nread_source +3 [\s\S]*\nproject +3 /);
});

test("a host's own read counts only against a file that Pith had cut", async () => {
  const project = new Project({ 'a.py': pythonModule(30) });
  const { file_digests } = await read(project, 'a.py');
  for (const rereads of [file_digests['a.py'], 'another']) {
    deferEvent(statePaths(project.pithHome), { kind: 'tool', name: 'Read', sentText: 'one two', rereads });
  }
  expect(gain(project).total).toMatchObject({ entries: 2, recovered: 2 });
});

test('a session that calls nothing is a loss', async () => {
  const project = new Project({ 'a.py': 'x = 1' });
  const { tools } = await (await connect(project)).client.listTools();
  const ledger = ledgerOf(project);
  await vi.waitFor(
    () => expect(ledger.totals()[0].saved).toBeLessThan(-0.9 * countTokens(JSON.stringify(tools))),
    10_000,
  );
});

test('estimates and provider usage stay apart from what is measured', () => {
  const ledger = ledgerOf(new Project());
  ledger.append({ ...event(10), baseline: { tokens: 500, isEstimated: true }, time: Date.UTC(2026, 0, 1) });
  for (const model of ['claude-sonnet-4', 'gpt-5']) {
    ledger.append({ ...event(0), kind: 'proxy', baseline: undefined, model, usage: { input: 10, cache_read: 90 } });
  }
  expect(ledger.totals()).toMatchObject([{ saved: -10, estimated: 500 }]);
  expect(ledger.totals('model', { since: '2026-01-02' })).toMatchObject([
    { key: 'claude-sonnet-4', saved: 0, cache_read: 90, approximate: 1 },
    { key: 'gpt-5', saved: 0, input: 10, approximate: 0 },
  ]);
});

test('many processes make one chain', async () => {
  const project = new Project({ 'a.py': 'x = 1' });
  const paths = statePaths(project.pithHome);
  for (let n = 0; n < 150; n++) deferEvent(paths, { kind: 'shell', name: 'ls', sentText: 'a', baselineText: 'a b' });
  const ledger = ledgerOf(project);
  let running = 4;
  const exits = Array.from({ length: running }, () => once(project.start(['gain']), 'exit').then(() => running--));
  let appended = 0;
  for (; running > 0; appended++) {
    ledger.append(event(1));
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  await Promise.all(exits);
  expect(signBatch(ledger, join(project.scratch, 'batch')).totals.entries).toBe(150 + appended);
  expect(ledger.totals()[0].entries).toBe(150 + appended);
});

test('a write torn at any byte costs that entry at most', () => {
  const project = new Project();
  const ledger = ledgerOf(project, 3);
  const whole = readFileSync(ledger.file);
  for (let length = whole.length - 1; length >= 0; length -= 13) {
    writeFileSync(ledger.file, whole.subarray(0, length));
    const entries = whole.toString('utf8', 0, length).split('"}').length;
    expect(ledger.append(event(1)).seq).toBe(entries);
    expect(ledger.totals()[0].entries).toBe(entries);
    const file = join(project.scratch, `batch-${length}`);
    signBatch(ledger, file);
    expect(verifyBatch(ledger, file).manifest.head.seq).toBe(entries);
  }
});

test('totals are rebuilt from the file, and the feed goes on from its cursor', () => {
  const ledger = ledgerOf(new Project(), 300);
  const totals = ledger.totals('day');
  const { cursor } = ledger.feed();
  ledger.close();
  writeFileSync(join(ledger.folder, 'totals.db'), 'x'.repeat(5000));
  expect(ledger.totals('day')).toEqual(totals);
  ledger.append(event(7));
  expect(ledger.feed(cursor).entries).toMatchObject([{ seq: 301, sent: 7 }]);
});

test('editing, dropping or reordering a signed entry fails verification', () => {
  const project = new Project();
  const ledger = ledgerOf(project, 6);
  const batch = join(project.scratch, 'batch');
  signBatch(ledger, batch);
  const index = fc.nat(5);
  const damage = fc.constantFrom('edit', 'drop', 'swap', 'repeat');
  const property = fc.property(
    fc.constantFrom(batch, ledger.file),
    damage,
    index,
    index,
    fc.nat(),
    (file, kind, a, b, at) => {
      fc.pre(a !== b && (kind !== 'repeat' || file === batch));
      const original = readFileSync(file, 'utf8');
      const lines = original.trimEnd().split('\n');
      const column = at % lines[a].length;
      if (kind === 'edit')
        lines[a] = lines[a].slice(0, column) + (lines[a][column] === '1' ? '2' : '1') + lines[a].slice(column + 1);
      else if (kind === 'drop') lines.splice(-1 - a, 1);
      else if (kind === 'swap') [lines[a], lines[b]] = [lines[b], lines[a]];
      else lines.push(lines[a]);
      writeFileSync(file, `${lines.join('\n')}\n`);
      expect(() => verifyBatch(ledger, batch)).toThrow(/breaks at|does not|newer/i);
      writeFileSync(file, original);
      expect(verifyBatch(ledger, batch).isOwn).toBe(true);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('the commands sign here and verify anywhere, but not under another key', () => {
  const [signer, other] = [new Project(), new Project()];
  const ledger = ledgerOf(signer, 5);
  const { file, public_key } = JSON.parse(signer.run(['savings', 'sign', '--from', '3', '--json']).stdout);
  ledger.append(event(1));
  expect(signer.run(['savings', 'verify-batch']).stdout).toMatch(/^Valid: entries 3-5, 291 tokens saved[\s\S]*agrees/);
  expect(other.run(['savings', 'verify-batch', file]).stdout).toContain('was not checked');
  signBatch(ledgerOf(other, 1), join(other.scratch, 'own'));
  expect(other.run(['savings', 'verify-batch', file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('was signed by'),
  });
  expect(other.run(['savings', 'verify-batch', file, `--key=${public_key}`]).status).toBe(0);
});

test('a ledger that cannot be written, or is from a newer release, fails no call and is left alone', () => {
  const project = new Project({ 'a.py': 'x = 1' });
  const ledger = ledgerOf(project, 1);
  appendFileSync(ledger.file, '{"v":2}\n');
  const before = readFileSync(ledger.file, 'utf8');
  expect(project.run(['read', 'a.py'])).toMatchObject({ status: 0, stderr: expect.stringContaining('newer Pith') });
  expect(readFileSync(ledger.file, 'utf8')).toBe(before);
  rmSync(ledger.file);
  mkdirSync(ledger.file);
  expect(project.run(['read', 'a.py']).stdout).toContain('1\tx = 1');
});
