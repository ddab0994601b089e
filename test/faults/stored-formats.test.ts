import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyBatch, verifyChain } from '../../src/ledger/batch.ts';
import { writeHome } from '../clients/support.ts';
import { Project } from '../support/project.ts';
import { dataFile, withLedger } from './support.ts';

/** Written by release 0.1.0 for the repository /srv/shop, with what that release printed of it. Never regenerate it. */
const STORED = join(import.meta.dirname, '../fixtures/stored-0.1');

const stored = (name: string) => readFileSync(join(STORED, name), 'utf8');
const printed = (name: string) => JSON.parse(stored(`expected/${name}.json`));

function upgraded() {
  const project = new Project({ 'a.py': 'def one(): pass\ndef once(): pass\n' });
  cpSync(STORED, project.pithHome, { recursive: true });
  const json = (...args: string[]) => JSON.parse(project.run(args).stdout);
  return { project, json };
}

test('the ledger keeps its totals and its signed batch, and goes on', async () => {
  const { project, json } = upgraded();
  expect(json('gain', '--json')).toMatchObject(printed('gain'));
  await project.call('read_source', { path: 'a.py' });
  const { public_key } = JSON.parse(stored('batch.jsonl').split('\n')[0]);
  withLedger(project, (ledger) => {
    expect(verifyBatch(ledger, join(STORED, 'batch.jsonl'), public_key).manifest.head.seq).toBe(7);
    expect(verifyChain(ledger).seq).toBe(stored('data/ledger/ledger.jsonl').trimEnd().split('\n').length + 1);
  });
});

test('memory opens whole and can be searched, and its export imports', async () => {
  const { project, json } = upgraded();
  expect(json('memory', 'export', '--project', '/srv/shop/.git')).toMatchObject(printed('export'));
  expect((await project.call('memory_search', { query: 'cafe' })).text).toContain('café opens on Monday');
  const imported = project.run(['memory', 'import', join(STORED, 'expected/export.json')]);
  expect(imported.stdout).toContain('facts: 1, checkpoints: 1');
});

test('the audit log, the rules, the registry and the config still hold', async () => {
  const { project, json } = upgraded();
  expect(json('audit', '--json').logs).toEqual(expect.arrayContaining(printed('audit').logs));
  const paused = await project.call('find_symbols', { pattern: 'on' }, { identity: { agentId: 'worker' } });
  expect(paused.text).toMatch(/agent_paused.*too eager/);
  expect(project.run(['agents', 'resume', 'worker', '--admin-token', 'fixture-admin-token']).status).toBe(0);
  expect(project.engine.registry.list()).toEqual([{ id: 'shop', root: '/srv/shop' }]);
  expect((await project.call('find_symbols', { pattern: 'on' })).text).toContain('1-1 of 2 symbols');
});

test('what its setup did can be undone', () => {
  const { project } = upgraded();
  const home = JSON.stringify(project.home).slice(1, -1);
  writeFileSync(dataFile(project, 'clients.json'), stored('data/clients.json').replaceAll('/srv/home', home));
  writeHome(project, { '.cursor/mcp.json': stored('cursor-mcp.json') });
  expect(project.run(['uninstall']).status).toBe(0);
  expect(readdirSync(project.home)).toEqual([]);
});
