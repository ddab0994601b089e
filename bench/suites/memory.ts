import { statePaths } from '../../src/config/paths.ts';
import { configSchema } from '../../src/config/schema.ts';
import { openGate } from '../../src/governance/gate.ts';
import { agentOf } from '../../src/governance/identity.ts';
import { changeRule } from '../../src/governance/rules.ts';
import { getEntry, putEntry, searchEntries } from '../../src/memory/entries.ts';
import { openMemory } from '../../src/memory/store.ts';
import { describe } from '../../src/workspace/repositories.ts';
import { canonicalFolder } from '../../src/workspace/roots.ts';
import type { RunLog } from '../support/run-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';
import { seededRandom } from '../support/summary.ts';

const VOCABULARY = 20_000;
const WORDS_AN_ENTRY = 20;
const CALLS_A_BATCH = 1000;

export const suite: Suite<{ entries: number; calls: number }> = {
  description: 'Time memory lookups in a large store, and the policy check and audit of a call.',
  options: (command) =>
    command
      .option('--entries <count>', 'Entries stored', Number, 100_000)
      .option('--calls <count>', 'Calls of each kind', Number, 200),
  async run({ entries, calls }, log) {
    const sandbox = new Sandbox();
    timeGovernance(sandbox, log);
    await timeMemory(sandbox, entries, calls, log);
  },
};

/** Elapsed and processor time for each of `count` calls. */
function timed(count: number, work: () => unknown): Record<string, number> {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  for (let call = 0; call < count; call++) work();
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  return { wall_ms: wall / count, cpu_ms: (user + system) / 1000 / count };
}

/** In batches, so that pruning and write-ahead-log checkpoints are part of the figure. */
function timeGovernance(sandbox: Sandbox, log: RunLog): void {
  const gate = openGate(statePaths(sandbox.env.PITH_HOME));
  const { governance } = configSchema.parse({ governance: { rate_burst: 1e9, audit_max_records: 10_000 } });
  for (let other = 0; other < 50; other++) changeRule(gate.database, `other-${other}`, { paused: true });
  changeRule(gate.database, 'worker', { policy: 'read_only' });
  const agent = agentOf({ agentId: 'worker' }, 'mcp');
  const call = { agent: agent.id, surface: 'mcp', tool: 'search_source', detail: 'query', code: null, latency_ms: 1 };
  const steps = {
    'policy check': () => gate.admit(agent, { tool: call.tool, mutates: false }, governance),
    audit: () => gate.record({ ...call, at: Date.now(), status: 'ok' }, governance),
  };
  for (let batch = 0; batch < 30; batch++) {
    for (const [tool, step] of Object.entries(steps))
      log.add({ set: 'governance', tool, metrics: timed(CALLS_A_BATCH, step) });
  }
  gate.close();
}

async function timeMemory(sandbox: Sandbox, entries: number, calls: number, log: RunLog): Promise<void> {
  const random = seededRandom(8);
  const below = (count: number): number => Math.floor(random() * count);
  // Zipf's law: the commonest word is in three entries of four.
  const spell = (rank: number): string => `w${rank.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit])}k`;
  const texts = Array.from({ length: entries }, () =>
    Array.from({ length: WORDS_AN_ENTRY }, () => spell(Math.floor(VOCABULARY ** random()))),
  );
  const root = canonicalFolder(sandbox.copyOf('bench/support'));
  const owner = { project: describe('', root, 'workspace').family, session: '' };
  const address = (entry: number) => ({ ...owner, namespace: 'default', key: `note-${entry}` });
  const database = openMemory(statePaths(sandbox.env.PITH_HOME));
  for (const [entry, words] of texts.entries()) {
    putEntry(database, {
      ...address(entry),
      agent: 'bench',
      updatedAt: Date.now(),
      expiresAt: null,
      json: JSON.stringify(words.join(' ')),
    });
  }
  const queries: Record<string, (words: string[]) => string> = {
    'the commonest word': () => spell(1),
    '3 words': (words) => words.slice(0, 3).join(' '),
    '8 words': (words) => words.slice(0, 8).join(' '),
    'a phrase': (words) => `"${words.slice(0, 3).join(' ')}"`,
  };
  const { call, client } = await sandbox.servePith(root, 'text');
  const [inProcess, overMcp] = [`${entries} entries`, `${entries} entries, over MCP`];
  for (let turn = 0; turn < calls; turn++) {
    const entry = below(entries);
    const { key } = address(entry);
    log.add({ set: inProcess, tool: 'get', metrics: timed(1, () => getEntry(database, address(entry))) });
    log.add({ set: overMcp, tool: 'get', metrics: { reply_ms: (await call('memory_get', { key })).ms } });
    for (const [kind, queryOf] of Object.entries(queries)) {
      const [query, tool] = [queryOf(texts[entry]), `search, ${kind}`];
      log.add({
        set: inProcess,
        tool,
        metrics: timed(1, () => searchEntries(database, { owners: [owner], query, limit: 10 })),
      });
      const { ms, text } = await call('memory_search', { query });
      const isKnownItem = query !== spell(1);
      log.add({
        set: overMcp,
        tool,
        metrics: { reply_ms: ms, ...(isKnownItem && { in_top_10: +text.includes(`\n${key} `) }) },
      });
    }
  }
  await client.close();
  database.close();
}
