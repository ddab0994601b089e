import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../bench/support/chromium.ts';
import { findChromium } from '../../src/http/dashboard/browser.ts';
import { openLedger } from '../../src/ledger/ledger.ts';
import { tryLock } from '../../src/storage/database.ts';
import { describe as describeRepository } from '../../src/workspace/repositories.ts';
import { Project } from '../support/project.ts';
import { ADMIN_TOKEN, MARKUP, PATIENT, startDashboard } from './support.ts';

const FILE = `${MARKUP}.py`;
const FILES = {
  [FILE]: `def checkout(cart):\n    print("${MARKUP}")\n    return add_tax(cart)\n\ndef add_tax(amount):\n    return amount * 1.2\n`,
};
const AS_AGENT = { identity: { agentId: MARKUP } };

describe.skipIf(!process.env.CI && !findChromium())('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Also holds, for every test, that no markup became an element, nothing threw and nothing else was asked for. */
  async function open(project: Project, title: string) {
    const server = await startDashboard(project);
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENT.timeout);
    const faults: string[] = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
    page.on('request', (request) => {
      const url = request.url();
      if (!url.startsWith(server.origin) || url.endsWith('/x')) faults.push(url);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(server.address);
    await page.getByRole('link', { name: title }).press('Enter');
    const button = (name: string | RegExp, within = page) => within.getByRole('button', { name, exact: true });
    return {
      ...server,
      page,
      button,
      see: (text: string | RegExp, within = page) => within.getByText(text).first().waitFor(),
      card: (name: string) => page.getByRole('region', { name, exact: true }),
      async confirm(name: string, verb: string) {
        await button(name).click();
        await button(verb, page.getByRole('dialog')).click();
      },
      async unlock() {
        await page.getByLabel('Admin token').fill(ADMIN_TOKEN);
        await button('Unlock').click();
        await button('Unlock').waitFor({ state: 'detached' });
      },
    };
  }

  test('the overview starts empty and follows the ledger', async () => {
    const project = new Project();
    project.configure('[prices.local]\ninput = 2\noutput = 8\n');
    const { page, see, card, button, api } = await open(project, 'Overview');
    await see('No calls in this period');
    expect(page.url()).not.toContain('token');
    const ledger = project.engine.service(openLedger);
    const counted = { tokenizer: 'o200k_base', sent: 200 } as const;
    ledger.append({ kind: 'shell', name: MARKUP, repo: 'shop', baseline: { tokens: 900 }, ...counted });
    ledger.append({ kind: 'proxy', name: 'openai', model: 'local', usage: { input: 1e6 }, ...counted });
    await see(MARKUP, card('Live events'));
    await see(/^500$/, page.locator('.figures'));
    await page.getByLabel('Repository').selectOption('shop');
    await see(/^700$/, page.locator('.figures'));
    await button('Cost').click();
    await page.getByRole('spinbutton').fill('1000');
    await see('$0.70 saved');
    await page.getByRole('img', { name: /by day/ }).waitFor();
    expect(await api('spend')).toMatchObject([{ cost: 2, unpriced: 0 }]);
    await see(/^dashboard$/, card('This machine'));
    await see('"serve"', card('Connect a client'));

    await page.evaluate('localStorage.clear()');
    await see('Not connected');
  });

  test('a repository is added by browsing, indexed, cancelled and removed', async () => {
    const many = Array.from({ length: 120 }, (_, n) => [`shop/m${n}.py`, `def f${n}():\n    pass\n`]);
    const project = new Project({ ...Object.fromEntries(many), 'shop/main.py': 'def main():\n    pass\n' });
    const { page, see, card, button, confirm, api } = await open(project, 'Repositories');
    await button('Add repository').click();
    await button('shop').press('Enter');
    await see('No folders inside');
    expect(await page.locator('dialog :focus').count()).toBe(1);
    const folder = page.getByLabel('Folder', { exact: true });
    await folder.fill(project.root);
    expect(await button('Add and index').isDisabled()).toBe(true);
    await folder.press('Enter');
    await button('shop').waitFor();
    expect(await page.locator('input:focus').inputValue()).toBe(project.root);
    await button('shop').click();
    await see('No folders inside');
    await button('Add and index').click();
    await see('121 files · 121 symbols', card('shop'));
    await see('Fresh', card('shop'));
    await button('Details', card('shop')).click();
    await see(/^python$/);
    await see('main.py:1');

    // With its lock held, indexing cannot finish before the click.
    const { path } = project.engine.indexOf(describeRepository('project', project.root, 'workspace'));
    const unlock = tryLock(`${path}.lock`);
    await button('Reindex all').click();
    await page.getByRole('progressbar').waitFor();
    await button('Cancel').click();
    await see('project: cancelled.', card('Log'));
    await see('shop: cancelled before it began', card('Log'));
    unlock();
    await see('Not indexed', card('project'));
    expect((await api('jobs')).queue).toEqual([]);

    await confirm('Remove shop', 'Remove');
    await card('shop').waitFor({ state: 'detached' });
    expect(project.engine.registry.list()).toEqual([]);
  });

  test('explore shows the reply that an agent gets, why, the call graph and the source', async () => {
    const project = new Project(FILES);
    const { page, see, card, button } = await open(project, 'Explore');
    await page.getByLabel('Query').fill('checkout');
    await page.keyboard.press('Enter');
    for (const [view, tool, reason] of [
      ['Pack', 'pack_context', FILE],
      ['Search', 'search_source', / points: /],
    ]) {
      await button(view).click();
      const { text, tokens } = await project.call(tool, { query: 'checkout' });
      await see(`${tokens} of `, card('What the agent gets'));
      expect(await page.locator('.reply').textContent()).toBe(text);
      await see(reason, card('Why each hit ranked'));
    }
    expect(await page.locator('.reply .location').first().textContent()).toContain(`${FILE}:1`);
    const report = 'It fails:\n  in checkout';
    await page.getByLabel('Query').fill(report);
    const asked = page.waitForRequest((request) => request.url().endsWith('/api/tool'));
    await page.keyboard.press('Enter');
    expect((await asked).postDataJSON().args.query).toBe(report);
    await button('Call graph of checkout').click();
    await button('Centre on add_tax').click();
    await button(/^checkout/, card('add_tax')).click();
    await see(`print("${MARKUP}")`, page.getByRole('dialog', { name: FILE }).locator('.marked'));
  });

  test('hidden tests take no room in the call graph, and a cut one says so', async () => {
    const tests = Array.from({ length: 45 }, (_, n) => `def test_${n}():\n    tax()\n`).join('');
    const project = new Project({
      'shop.py': 'def tax():\n    pass\ndef total():\n    tax()\ndef checkout():\n    total()\n',
      'tests/test_shop.py': `from shop import tax\n${tests}`,
    });
    const { page, see, button } = await open(project, 'Explore');
    await button('Call graph').click();
    await page.getByLabel('Query').fill('tax');
    await page.keyboard.press('Enter');
    await page.getByLabel('Depth').selectOption('2');
    await button('Centre on checkout').waitFor();
    await page.getByLabel('Calls from tests (45)').check();
    await see('7 more calls are not drawn');
  });

  test('memory is searched, and each kind of it deleted', async () => {
    const project = new Project({ 'cart.py': 'def total():\n    return 1\n' });
    const store = (tool: string, args) => project.call(tool, args, AS_AGENT);
    await store('memory_put', { key: 'banner', value: MARKUP });
    await store('memory_put', { key: 'plan', value: 'migrate the invoices' });
    await store('memory_link', { text: 'Totals are in cents', symbols: ['total'] });
    await store('memory_lock', { resource_key: 'deploy', timeout_sec: 600 });
    await store('agent_bus', { marker: 'hot', target: 'cart.py' });
    const { page, see, button, confirm, unlock } = await open(project, 'Memory');
    await page.setViewportSize({ width: 400, height: 800 });
    const value = await page.getByRole('cell', { name: MARKUP, exact: true }).boundingBox();
    const action = await button('Delete banner').boundingBox();
    expect(value.width).toBeGreaterThan(150);
    expect(action.x + action.width).toBeLessThan(400);
    for (const [kind, name] of [
      ['Facts', 'fact #1'],
      ['Markers', 'the marker on cart.py'],
      ['Locks', 'the lock on deploy'],
    ]) {
      await button(`${kind} 1`).click();
      if (kind === 'Locks') await unlock();
      await confirm(`Delete ${name}`, 'Delete');
      await see(`No ${kind.toLowerCase()} here`);
    }
    await page.getByLabel('Search memory').fill('invoice');
    await page.keyboard.press('Enter');
    await button('Entries 1').click();
    await confirm('Delete plan', 'Delete');
    await see('No entries match');
    const statusOf = async (key: string) => (await store('memory_get', { key })).structured.status;
    expect([await statusOf('plan'), await statusOf('banner')]).toEqual(['not_found', 'found']);
  });

  test('agents are paused, restricted and halted, and a changed ledger is caught', async () => {
    const project = new Project();
    const outcome = async () => (await project.call('list_repositories', {}, AS_AGENT)).structured.error?.code ?? 'ok';
    await outcome();
    const { page, see, card, button, confirm, unlock } = await open(project, 'Agents and security');
    await see(MARKUP, card('Agents'));
    expect(await button('Pause').isDisabled()).toBe(true);
    await unlock();
    for (const [name, code] of [
      ['Pause', 'agent_paused'],
      ['Resume', 'ok'],
      ['Block', 'agent_blocked'],
      ['Unblock', 'ok'],
    ]) {
      await button(name).click();
      await expect.poll(outcome, PATIENT).toBe(code);
    }
    await page.getByLabel('Policy of').selectOption('custom');
    await page.getByLabel('read_source').check();
    await button('Save policy').click();
    await expect.poll(outcome, PATIENT).toBe('policy_denied');
    await confirm('Emergency halt', 'Halt');
    await see('every agent is refused');
    expect(await outcome()).toBe('emergency_halt');
    await page.getByLabel('Outcome').selectOption('denied');
    await see('agent_paused', card('Audit log'));

    await button('Verify ledger').click();
    await see('The chain is whole');
    const { file } = project.engine.service(openLedger);
    writeFileSync(file, readFileSync(file, 'utf8').replace('"baseline":0', '"baseline":9'));
    await button('Verify ledger').click();
    await see('The ledger breaks at entry 1');
  });

  test('settings are checked as they are typed, and storage is vacuumed and purged', async () => {
    const project = new Project(FILES);
    project.configure('# mine\n');
    await project.call('reindex');
    const { page, see, button, confirm } = await open(project, 'Storage and settings');
    const editor = page.getByRole('textbox', { name: 'Settings' });
    expect(await editor.inputValue()).toBe('# mine\n');
    await editor.fill('# mine\n[server]\nmax_result_tokens = 5\n');
    await see('config.toml:3: server.max_result_tokens');
    expect(await button('Save').isDisabled()).toBe(true);
    const text = '# mine\n[server]\nmax_result_tokens = 500 # small\n';
    await editor.fill(text);
    await button('Save').click();
    await see('Saved.');
    await expect.poll(() => readFileSync(join(project.pithHome, 'config.toml'), 'utf8'), PATIENT).toBe(text);
    await button('Vacuum').click();
    await see(/^Freed [^:]+\.$/);
    await confirm('Purge indexes', 'Purge');
    await see(/^0 B$/, page.getByRole('row', { name: /^Indexes/ }));
  });
});
