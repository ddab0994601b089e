import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { signBatch } from '../../src/ledger/batch.ts';
import { deferEvent, deferredFolder } from '../../src/ledger/deferred.ts';
import { Decisions } from '../../src/proxy/decisions.ts';
import { RecoveryStore } from '../../src/shell/recovery.ts';
import { shellSettings } from '../../src/shell/settings.ts';
import { deleteDatabase, withConnection } from '../../src/storage/database.ts';
import { filesIn } from '../../src/storage/listing.ts';
import { replaceFile } from '../../src/storage/replace-file.ts';
import { pythonModule } from '../read/support.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import {
  answersAtStart,
  dataFile,
  indexFile,
  ledgerEntries,
  modules,
  NO_RATE_LIMIT,
  PATIENCE,
  QUESTIONS,
  randomNumbers,
  rounds,
  withLedger,
} from './support.ts';

type Random = ReturnType<typeof randomNumbers>;

const DAMAGES = {
  truncated: (bytes: Buffer, random: Random) => bytes.subarray(0, random(bytes.length)),
  'with a zeroed page'(bytes: Buffer, random: Random) {
    const start = random(Math.ceil(bytes.length / 4096)) * 4096;
    return bytes.fill(0, start, Math.min(bytes.length, start + 4096));
  },
  'with flipped bits'(bytes: Buffer, random: Random) {
    // Most of a small database is empty, and a flip there would test nothing. Byte 63 would make it a newer format.
    const used = [...bytes.keys()].filter((at) => bytes[at] && at !== 63);
    for (let flips = 1 + random(6); flips > 0; flips--) bytes[used[random(used.length)]] ^= 1 << random(7);
    return bytes;
  },
  'replaced by garbage': (bytes: Buffer, random: Random) => bytes.map(() => random(256)),
};

/** A database that this process has closed stays open until it is collected, so it is damaged in a copy that takes its place. */
function rewrite(file: string, change: (bytes: Buffer) => Uint8Array) {
  if (existsSync(`${file}-wal`) && statSync(`${file}-wal`).size > 0)
    withConnection(file, (connection) => connection.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
  const bytes = change(readFileSync(file));
  deleteDatabase(file);
  writeFileSync(file, bytes, { mode: 0o600 });
  return bytes;
}

const damage = (file: string, kind: string, random: Random) => rewrite(file, (bytes) => DAMAGES[kind](bytes, random));

/** One call of a process that starts, calls and ends. */
async function callOnce(project: Project, tool: string, args = {}) {
  const engine = project.newEngine({ longLived: false });
  return project.call(tool, args, { engine }).finally(() => engine.close());
}

describe.each(Object.keys(DAMAGES))('%s', (kind) => {
  test('an index gives the answers of a fresh one', PATIENCE, async () => {
    const project = new Project(modules(12, 0));
    project.configure(NO_RATE_LIMIT);
    const random = randomNumbers();
    const { replies } = await answersAtStart(project);
    for (let round = 0; round < rounds(1, 25); round++) {
      damage(indexFile(project), kind, random);
      // A new process, as this one keeps facts by their content's hash.
      const { client, call } = await connect(project, { args: ['--tools', 'all', '--output-mode', 'text'] });
      for (const [at, [tool, args]] of QUESTIONS.entries()) expect((await call(tool, args)).text).toBe(replies[at]);
      await call('reindex', { full: true });
      await client.close();
    }
  });

  test('a kept version gives no false diff', PATIENCE, async () => {
    const text = pythonModule(30);
    const project = new Project();
    const random = randomNumbers();
    for (let round = 0; round < rounds(3, 100); round++) {
      project.write({ 'a.py': `# ${round}\n${text}` });
      const { version } = (await callOnce(project, 'read_source', { path: 'a.py', mode: 'full' })).structured;
      const file = join(project.pithHome, 'cache/versions.db');
      damage(file, kind, random);
      project.write({ 'a.py': `# ${round}\n${text}\nadded = 1\n` });
      const reply = (await callOnce(project, 'read_source', { path: 'a.py', mode: 'full', known: version })).text;
      expect(reply).toContain('\tadded = 1');
      expect(reply).not.toMatch(/^-\t/m);
      deleteDatabase(file);
    }
  });

  test("the ledger's sums and waiting events change no total and stop no entry", PATIENCE, async () => {
    const project = new Project();
    const paths = statePaths(project.pithHome);
    const random = randomNumbers();
    for (let round = 0; round < rounds(10, 300); round++) {
      const use = { asked: { id: 'a' }, cut: { topic: 'read:python', step: 0, gaps: [{ id: 'a' }] } } as const;
      const enter = (ledger) =>
        ledger.append({ kind: 'tool', name: `t${random(9)}`, sent: 5, tokenizer: 'o200k_base', use });
      withLedger(project, (ledger) => [enter(ledger), ledger.totals()]);
      deferEvent(paths, { kind: 'shell', name: 'ls', sentText: 'a', baselineText: 'a b' });
      for (const file of [dataFile(project, 'ledger/totals.db'), ...filesIn(deferredFolder(paths))])
        damage(file, kind, random);
      await withLedger(project, (ledger) => ledger.settle('o200k_base'));
      const [{ seq }, [total]] = withLedger(project, (ledger) => [enter(ledger), ledger.totals()]);
      const entries = ledgerEntries(project);
      expect([seq, total.entries]).toEqual([entries.length, entries.length]);
      expect(total.sent).toBe(entries.reduce((sum, { sent }) => sum + sent, 0));
    }
  });

  test('cached settings are worked out again, and a kept output is not passed off as the original', async () => {
    const project = new Project();
    project.configure('[shell]\nkeep_hours = 12345\n');
    const paths = statePaths(project.pithHome);
    const random = randomNumbers();
    const settings = await shellSettings(paths);
    const store = new RecoveryStore(paths.state);
    for (let round = 0; round < rounds(10, 300); round++) {
      damage(join(paths.cache, 'quick-settings.json'), kind, random);
      expect(await shellSettings(paths)).toEqual(settings);
      const handle = store.save('18 passed\n'.repeat(900));
      damage(join(paths.state, 'shell-output', handle.slice(3)), kind, random);
      expect(() => store.read(handle)).toThrow('No output is kept');
    }
  });
});

test("the proxy's damaged record of its decisions starts afresh", () => {
  const paths = statePaths(new Project().pithHome);
  replaceFile(join(paths.state, 'proxy.db'), 'x'.repeat(5000));
  const decisions = new Decisions(paths);
  for (const key of ['first', 'second']) expect(decisions.make(key, 'short')).toEqual({ text: 'short' });
  expect(new Decisions(paths).find('second')).toEqual({ text: 'short' });
});

test('a running server goes on when its index, or a file beside it, is deleted', PATIENCE, async () => {
  const project = new Project();
  const { call } = await connect(project, { args: ['--tools', 'all', '--output-mode', 'text'] });
  const targets = [['', '-wal', '-shm'], ['-wal'], [''], ['-shm']];
  for (let round = 0; round < rounds(4, 24); round++) {
    project.write(modules(12, 2 * round));
    await call('reindex');
    for (const suffix of targets[round % targets.length]) rmSync(indexFile(project) + suffix, { force: true });
    project.write({ 'mod5.py': modules(12, 2 * round + 1)['mod5.py'] });
    const other = await answersAtStart(project);
    const fresh = await answersAtStart(project, { isFresh: true });
    expect(other).toEqual(fresh);
    for (const [at, [tool, args]] of QUESTIONS.entries()) expect((await call(tool, args)).text).toBe(fresh.replies[at]);
    expect(existsSync(indexFile(project))).toBe(true);
  }
});

describe("a user's own data", () => {
  const headless = (bytes: Buffer) => bytes.fill(0, 0, 100);
  const halved = (bytes: Buffer) => bytes.subarray(0, bytes.length / 2 - 100);
  const unversioned = (bytes: Buffer) => bytes.fill(0, 60, 64);
  const emptied = (bytes: Buffer) => bytes.fill(0, 4096);

  async function stocked() {
    const project = new Project({ 'a.py': 'def one(): pass\n' });
    project.engine.registry.register('one', project.root);
    await project.call('memory_link', { text: 'It is one.', symbols: ['one'] });
    project.engine.close();
    return project;
  }

  test.each(['memory.db', 'registry.db', 'governance.db'])(
    'in a damaged %s is named and left as it is',
    async (name) => {
      const project = await stocked();
      const file = dataFile(project, name);
      const whole = rewrite(file, (bytes) => bytes);
      const index = statSync(indexFile(project)).birthtimeMs;
      for (const spoil of [headless, halved, unversioned, emptied]) {
        const damaged = rewrite(file, () => spoil(Buffer.from(whole)));
        const reply = await callOnce(project, 'memory_link', { text: 'Another.', symbols: ['one'] });
        expect([reply.isError, reply.text], spoil.name).toEqual([true, expect.stringMatching(`${name}.* is damaged`)]);
        expect((await callOnce(project, 'diagnose')).text).toMatch(new RegExp(`${name}.* is damaged`));
        expect(readFileSync(file).equals(damaged), spoil.name).toBe(true);
      }
      expect(statSync(indexFile(project)).birthtimeMs).toBe(index);
      rewrite(file, () => whole);
      expect((await callOnce(project, 'memory_link')).text).toContain('It is one.');
    },
  );

  test('in a damaged ledger or signing key is named, and is only ever added to', async () => {
    const project = await stocked();
    const sign = () =>
      withLedger(project, (ledger) => signBatch(ledger, join(project.scratch, String(performance.now()))));
    sign();
    const [key, file] = ['signing-key.pem', 'ledger.jsonl'].map((name) => dataFile(project, `ledger/${name}`));
    writeFileSync(key, 'no key');
    expect(sign).toThrow(`${basename(key)} holds no key`);
    expect(readFileSync(key, 'utf8')).toBe('no key');
    const damaged = readFileSync(file, 'utf8').replace('memory_link', 'memory_lint');
    writeFileSync(file, damaged);
    expect(sign).toThrow('The ledger breaks at entry 1');
    expect((await callOnce(project, 'diagnose')).text).toContain('error stores: The ledger breaks at entry 1');
    expect(readFileSync(file, 'utf8').slice(0, damaged.length)).toBe(damaged);
  });
});
