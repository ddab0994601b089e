import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { LearnedFile } from '../../src/learning/learned.ts';
import { verifyChain } from '../../src/ledger/batch.ts';
import { deferEvent } from '../../src/ledger/deferred.ts';
import { listEntries } from '../../src/memory/entries.ts';
import { openMemory } from '../../src/memory/store.ts';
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
  randomNumbers,
  rounds,
  withLedger,
} from './support.ts';

const KILLS = rounds(3, 100);

function isLocked(database: string) {
  if (!existsSync(database)) return false;
  const connection = new DatabaseSync(database, { timeout: 0 });
  try {
    connection.exec('BEGIN IMMEDIATE');
    return false;
  } catch (error) {
    return /locked/.test(error.message);
  } finally {
    connection.close();
  }
}

const stateOf = (pid: number) => /.*\) (.)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[1];

/**
 * Freezes a child again and again, and kills it the first time that it is frozen with the database's write lock in its
 * hands, which proves that the kill falls inside the work. False if it ends first.
 */
async function killHolding(pid: number, database: string) {
  for (; existsSync(`/proc/${pid}`); await sleep(1)) {
    process.kill(pid, 'SIGSTOP');
    while (!'TZ'.includes(stateOf(pid))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.1);
    const isInside = stateOf(pid) === 'T' && isLocked(database);
    process.kill(pid, isInside ? 'SIGKILL' : 'SIGCONT');
    if (isInside) return true;
  }
  return false;
}

/** Keeps a server busy with `step`, and kills it inside a write to `database` after `steps` of them. */
async function killServer(project: Project, database: string, steps: number, step: (call, n: number) => Promise<void>) {
  const { client, call } = await connect(project, { args: ['--tools', 'core,memory'] });
  const { pid } = client.transport;
  let started = 0;
  while (started < steps) await step(call, started++);
  const lane = async () => {
    for (;;) await step(call, started++);
  };
  const ended = Promise.allSettled([lane(), lane(), lane()]);
  expect(await killHolding(pid, database)).toBe(true);
  for (const { reason } of await ended) expect(reason.message).toMatch(/closed|not connected|EPIPE/i);
}

describe.runIf(process.platform === 'linux')('after a kill', () => {
  test('of the indexer, the index equals a fresh one', PATIENCE, async () => {
    const project = new Project();
    const random = randomNumbers();
    const runLock = `${indexFile(project)}.lock`;
    let longestDelay = 400;
    for (let edition = 0, kills = 0; kills < KILLS; edition++) {
      project.write(modules(120 + random(60), edition));
      const indexer = project.start(['index', '--workers', '1', ...(random(4) ? [] : ['--full'])]);
      const exit = once(indexer, 'exit');
      while (indexer.exitCode === null && !isLocked(runLock)) await sleep(5);
      await sleep(random(longestDelay));
      // By turns anywhere in the run, and inside one of its transactions.
      const isKilled = await killHolding(indexer.pid, kills % 2 ? indexFile(project) : runLock);
      expect(await exit).toEqual(isKilled ? [null, 'SIGKILL'] : [0, null]);
      longestDelay *= isKilled ? 1.1 : 0.6;
      if (!isKilled) continue;
      kills++;
      expect(await answersAtStart(project)).toEqual(await answersAtStart(project, { isFresh: true }));
    }
  });

  test('in a memory write, every acknowledged one is there, and none is there in part', PATIENCE, async () => {
    const project = new Project();
    project.configure(NO_RATE_LIMIT);
    const random = randomNumbers();
    const valueFor = (key: string) => `${key} `.repeat(key.endsWith('7') ? 3000 : 5);
    const acknowledged: string[] = [];
    for (let kill = 0; kill < KILLS; kill++) {
      await killServer(project, dataFile(project, 'memory.db'), 1 + random(20), async (call, n) => {
        const key = `k${kill}n${n}`;
        expect((await call('memory_put', { key, value: valueFor(key) })).text).toContain('stored');
        acknowledged.push(key);
      });
      const database = openMemory(statePaths(project.pithHome));
      const stored = new Map(
        listEntries(database, { project: project.path('.git') }).map(({ key, json }) => [key, json]),
      );
      expect(acknowledged.filter((key) => !stored.has(key))).toEqual([]);
      expect([...stored].filter(([key, json]) => JSON.parse(json) !== valueFor(key))).toEqual([]);
      expect(database.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' });
      database.close();
    }
    expect((await project.call('memory_search', { query: acknowledged.at(-1) })).text).toContain(acknowledged.at(-1));
  });

  test('in a ledger append, the chain verifies, each event is in it once, and learning goes on', PATIENCE, async () => {
    const project = new Project({ 'a.py': pythonModule(40) });
    project.configure(`${NO_RATE_LIMIT}\n[learning]\nthresholds = true`);
    const paths = statePaths(project.pithHome);
    const random = randomNumbers();
    const deferred: string[] = [];
    let [answered, asked] = [0, 0];
    for (let kill = 0; kill < KILLS; kill++) {
      await killServer(project, dataFile(project, 'ledger/totals.db'), 2 + random(10), async (call, n) => {
        deferred.push(`command ${deferred.length}`);
        deferEvent(paths, { kind: 'shell', name: deferred.at(-1), sentText: 'a', baselineText: 'a b c' });
        asked++;
        expect((await call('read_source', { path: 'a.py', mode: n % 2 ? 'full' : 'map' })).isError).toBeFalsy();
        answered++;
      });
      await withLedger(project, (ledger) => ledger.settle('o200k_base'));
      const entries = ledgerEntries(project);
      const reads = entries.filter(({ name }) => name === 'read_source').length;
      expect(reads).toBeGreaterThanOrEqual(answered);
      expect(reads).toBeLessThanOrEqual(asked);
      expect(entries.flatMap(({ kind, name }) => (kind === 'shell' ? name : [])).sort()).toEqual(deferred.toSorted());
      expect(withLedger(project, verifyChain).seq).toBe(entries.length);
      expect(withLedger(project, (ledger) => ledger.totals()[0])).toMatchObject({
        entries: entries.length,
        sent: entries.reduce((sum, { sent }) => sum + sent, 0),
      });
      const learned = new LearnedFile(paths);
      expect(learned.read()).toEqual(JSON.parse(readFileSync(learned.path, 'utf8')));
    }
  });
});
