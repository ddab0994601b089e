import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexPath } from '../../src/index/store.ts';
import { connect } from '../support/mcp.ts';
import { manyFiles, Project } from '../support/project.ts';

const databaseOf = (project: Project) => indexPath(join(project.pithHome, 'cache'), project.path('.git'));

/** Starts `pith index` and resolves once part of the work is stored. */
async function indexingUnderWay(project: Project) {
  const child = project.start(['index', '--workers', '1', '--progress-format', 'ndjson']);
  for await (const line of createInterface({ input: child.stdout })) if (JSON.parse(line).done > 0) break;
  return child;
}

test('hostile files are skipped and named, and the rest is indexed', async () => {
  const project = new Project({
    'deep.py': `x = ${'(\n'.repeat(10_000)}1${')'.repeat(10_000)}`,
    'chain.ts': `const x = ${'1 +\n'.repeat(10_000)}1;`,
    'generated.py': 'x = 1\n'.repeat(7_000_000),
    'good.py': 'def fine(): pass',
  });
  expect((await project.call('get_index_status')).structured.skipped).toEqual([
    { path: 'chain.ts', reason: 'nested too deeply' },
    { path: 'deep.py', reason: 'nested too deeply' },
    { path: 'generated.py', reason: 'oversized' },
  ]);
  expect(await project.search('fine')).toEqual(['good.py:fine']);
});

test('after a kill the stored index is the old one, and the next run resumes', async () => {
  const project = new Project({ 'old.py': 'def old(): pass' });
  project.run(['index']);
  project.write(manyFiles(3000));
  const child = await indexingUnderWay(project);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(JSON.parse(project.run(['index', '--dry-run', '--json']).stdout)).toMatchObject({ added: 3000, removed: 0 });
  const resumed = JSON.parse(project.run(['index', '--json']).stdout);
  expect(resumed.files).toBe(3001);
  expect(resumed.parsed).toBeLessThan(3000);
});

test('servers share one index, and take over from a killed writer', async () => {
  const project = new Project(manyFiles(3000));
  const writer = await indexingUnderWay(project);
  writer.kill('SIGSTOP');
  const servers = await Promise.all([1, 2, 3].map(() => connect(project)));
  const answers = Promise.all(servers.map(({ call }) => call('search_source', { query: 'work_2999_3', limit: 1 })));
  writer.kill('SIGKILL');
  await answers;
  for (const [index, { call }] of servers.entries()) {
    await call('reindex');
    expect((await call('search_source', { query: 'work_2999_3', limit: 1 })).text).toContain('pkg19/mod2999.py');
    project.write({ 'new.py': `def round_${index}x(): pass` });
    const seen = await Promise.all(servers.map((server) => server.call('find_symbols', { pattern: 'round_' })));
    for (const { text } of seen) expect(text).toMatch(new RegExp(`\nnew.py:1 function round_${index}x$`));
  }
  expect(project.run(['index', '--full']).status).toBe(0);
  expect((await servers[0].call('find_symbols', { pattern: 'work_7_19' })).text).toContain('pkg7/mod7.py');
  expect(statSync(`${databaseOf(project)}-wal`).size).toBeLessThan(32 * 1024 * 1024);
});

test('a damaged index, and one of another format, rebuild by themselves', () => {
  const project = new Project({ 'a.py': 'def found(): pass' });
  project.run(['index']);
  const database = databaseOf(project);
  writeFileSync(database, 'not a database'.repeat(500));
  expect(project.run(['search', 'found']).stdout).toContain('a.py:1 found');
  const older = join(dirname(database), 'older.db');
  renameSync(database, older);
  mkdirSync(`${older}.kept`);
  expect(project.run(['search', 'found']).stdout).toContain('a.py:1 found');
  expect([older, `${older}.kept`].filter(existsSync)).toEqual([]);
  expect(readdirSync(project.root).sort()).toEqual(['.git', 'a.py']);
});

test('whichever byte of the index changes, it says the same', async () => {
  const project = new Project({
    'a.py': 'from b import lost\ndef found(): lost()',
    'b.py': 'def lost(): pass',
    'c.bin': '\0',
  });
  const everything = async () => {
    const engine = project.newEngine({ longLived: false });
    const { text } = await project.call('search_source', { query: 'found lost' }, { engine });
    const callers = await project.call('inspect_symbol', { query: 'lost', view: 'full' }, { engine });
    engine.close();
    return [text, callers.text];
  };
  const expected = await everything();
  expect(expected[1]).toContain('found');
  const sound = readFileSync(databaseOf(project));
  // Most of so small a file is unused.
  const used = [...sound.keys()].filter((at) => sound[at] !== 0);
  const damage = fc.asyncProperty(fc.constantFrom(...used), fc.nat(7), async (at, bit) => {
    writeFileSync(databaseOf(project), sound.with(at, sound[at] ^ (1 << bit)));
    expect(await everything()).toEqual(expected);
  });
  await fc.assert(damage, { seed: 1, numRuns: 40 });
});
