import { expect, test } from 'vitest';
import { listEntries } from '../../src/memory/entries.ts';
import { openMemory } from '../../src/memory/store.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

const SERVERS = 8;
const ROUNDS = 60;

test('eight servers, three of them killed: no acknowledged write is lost, and no lock has two holders', async () => {
  const project = new Project();
  const args = ['--tools', 'memory', '--output-mode', 'legacy_dual'];
  const servers = await Promise.all(Array.from({ length: SERVERS }, () => connect(project, { args })));
  const acknowledged: string[] = [];
  const winners = Array.from({ length: ROUNDS }, () => 0);
  const shared = { holders: 0, most: 0, turns: 0, refusals: 0 };

  const work = async ({ client, call }, number: number) => {
    for (let round = 0; round < ROUNDS; round++) {
      const keys = [0, 1, 2].map((part) => `${number}-${round}-${part}`);
      const writes = keys.map(async (key) => {
        if (!(await call('memory_put', { key, value: key })).isError) acknowledged.push(key);
      });
      // After the first of three replies, so that the kill falls among writes under way.
      if (number < 3 && round === 10 + 15 * number) writes[0].then(() => process.kill(client.transport.pid, 'SIGKILL'));
      await Promise.all(writes);
      const race = await call('memory_lock', { resource_key: `race-${round}`, timeout_sec: 3600 });
      winners[round] += +race.structuredContent.acquired;
      if (!(await call('memory_lock', { resource_key: 'shared', timeout_sec: 3600 })).structuredContent.acquired)
        shared.refusals++;
      else {
        shared.most = Math.max(shared.most, ++shared.holders);
        await call('memory_get', { key: keys[0] }).finally(() => shared.holders--);
        shared.turns++;
        expect((await call('memory_unlock', { resource_key: 'shared' })).structuredContent.status).toBe('released');
      }
    }
  };
  const outcomes = await Promise.allSettled(servers.map(work));

  expect(outcomes.map(({ status }) => status === 'fulfilled')).toEqual(servers.map((_, number) => number >= 3));
  const database = project.engine.service(openMemory);
  const stored = new Map(
    listEntries(database, { project: project.path('.git') }).map(({ key, json }) => [key, JSON.parse(json)]),
  );
  expect(acknowledged.length).toBeGreaterThan(5 * ROUNDS * 3);
  expect(acknowledged.filter((key) => stored.get(key) !== key)).toEqual([]);
  expect(winners).toEqual(winners.map(() => 1));
  expect([shared.most, shared.turns > 1, shared.refusals > 1]).toEqual([1, true, true]);
  expect(database.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' });
  database.exec("INSERT INTO entries_terms (entries_terms) VALUES ('integrity-check')");
});
