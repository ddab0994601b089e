import { spawnSync } from 'node:child_process';
import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { verifyChain } from '../../src/ledger/batch.ts';
import { filesIn } from '../../src/storage/listing.ts';
import { bashEvent, everything, readHome, writeHome } from '../clients/support.ts';
import { startDashboard } from '../dashboard/support.ts';
import { fixture } from '../shell/fixtures.ts';
import { connect } from '../support/mcp.ts';
import { PITH, Project } from '../support/project.ts';
import {
  answersAtStart,
  dataFile,
  IS_FULL,
  ledgerEntries,
  modules,
  PATIENCE,
  randomNumbers,
  rounds,
  withLedger,
} from './support.ts';

const KB = 1024;
const DISK_FULL = /^\[disk_full\] The disk is full.*Make room/m;

interface Disk {
  /** Runs the built command with this much room left. */
  run(room: number, args: string[], options?: { input?: string; outputTo?: string }): ReturnType<Project['run']>;
  /** Leaves a running process no room while `work` lasts. */
  whileFull(pid: number, work: () => Promise<void>): Promise<void>;
}

function runUnder(project: Project, limit: string, args: string[], { input = '', outputTo = '' } = {}) {
  const script = `ulimit -f ${limit}; exec "$@" ${outputTo && `> ${outputTo}`}`;
  const options = { cwd: project.root, env: project.env, input, encoding: 'utf8' } as const;
  return spawnSync('bash', ['--norc', '-c', script, 'bash', process.execPath, PITH, ...args], options);
}

/** No file may grow past the room. It needs no privilege. */
function sizeLimit(project: Project): Disk {
  const limit = (pid: number, bytes: string) =>
    expect(spawnSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]).status).toBe(0);
  return {
    run: (room, args, options) => runUnder(project, String(Math.floor(room / KB)), args, options),
    async whileFull(pid, work) {
      limit(pid, '0');
      await work().finally(() => limit(pid, 'unlimited'));
    },
  };
}

/** A real file system of 32 MB under both homes. Mounting takes root. */
function smallFileSystem(project: Project): Disk {
  const homes = [project.home, project.pithHome];
  for (const home of homes) {
    mkdirSync(home, { recursive: true });
    expect(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=32m,mode=700', 'tmpfs', home]).status).toBe(0);
    project.onEnd(() => spawnSync('umount', ['--lazy', home]));
  }
  const fill = (room: number) => {
    for (const home of homes) {
      const { bavail, bsize } = statfsSync(home);
      writeFileSync(join(home, 'filler'), Buffer.alloc(Math.max(0, bavail * bsize - room)));
    }
  };
  const empty = () => homes.map((home) => rmSync(join(home, 'filler')));
  return {
    run(room, args, options) {
      fill(room);
      const result = runUnder(project, 'unlimited', args, options);
      empty();
      return result;
    },
    async whileFull(_, work) {
      fill(0);
      await work().finally(empty);
    },
  };
}

const DISKS = IS_FULL && process.getuid?.() === 0 ? [sizeLimit, smallFileSystem] : [sizeLimit];

const drafts = (project: Project) =>
  [project.home, project.pithHome].flatMap(filesIn).filter((file) => /\.(pith-)?\d+$/.test(file));

describe.runIf(process.platform === 'linux').each(DISKS.map((diskOf) => [diskOf.name, diskOf] as const))(
  '%s',
  (_, diskOf) => {
    const prepare = (files = {}) => {
      const project = new Project();
      const disk = diskOf(project);
      project.write(files);
      return { project, disk };
    };

    test('indexing names the cause, and is whole once there is room', PATIENCE, async () => {
      const { project, disk } = prepare();
      const random = randomNumbers();
      for (let edition = 0; edition < rounds(1, 12); edition++) {
        project.write(modules(300, edition));
        const { status, stderr } = disk.run((100 + random(200)) * KB, ['index', '--workers', '1']);
        expect([status, stderr]).toEqual([1, expect.stringMatching(DISK_FULL)]);
        expect(await answersAtStart(project)).toEqual(await answersAtStart(project, { isFresh: true }));
      }
    });

    test('a server answers what needs no room, refuses the rest, and loses nothing', async () => {
      const { project, disk } = prepare({ 'a.py': 'def before(): pass\n' });
      const { client, call } = await connect(project, { args: ['--tools', 'core,memory,admin'], stderr: 'ignore' });
      await call('memory_put', { key: 'plan', value: 'first' });
      await call('search_source', { query: 'before' });
      await disk.whileFull(client.transport.pid, async () => {
        expect((await call('memory_put', { key: 'plan', value: 'second '.repeat(9000) })).text).toMatch(DISK_FULL);
        expect((await call('memory_get', { key: 'plan' })).text).toContain('first');
        project.write({ 'a.py': 'def after(): pass\n' });
        for (let n = 0; n < 30; n++) expect((await call('read_source', { path: 'a.py' })).text).toContain('def after');
        expect((await call('search_source', { query: 'after' })).text).toMatch(DISK_FULL);
      });
      expect((await call('search_source', { query: 'after' })).text).toContain('a.py:1 after');
      expect((await call('memory_get', { key: 'plan' })).text).toContain('first');
      expect((await call('memory_put', { key: 'plan', value: 'third' })).text).toContain('stored');
      expect((await call('audit_logs', { limit: 1 })).text).toContain('memory_put');
      await client.close();
      expect(withLedger(project, verifyChain).seq).toBe(ledgerEntries(project).length);
      expect(ledgerEntries(project).at(-1).name).toBe('audit_logs');
    });

    test('a command either does its work or names the cause', PATIENCE, async () => {
      const { project, disk } = prepare();
      const random = randomNumbers();
      const done = (room: number, args: string[]) => {
        const { status, stderr } = disk.run(room, args);
        if (status !== 0) expect(stderr).toMatch(DISK_FULL);
        return status === 0;
      };
      const value = 'text '.repeat(4000);
      for (let round = 0; round < rounds(2, 30); round++) {
        const room = round && (32 + random(150)) * KB;
        const key = `r${round}`;
        const isStored = done(room, ['memory', 'put', key, value]);
        const isRegistered = done(room, ['register', '--repo-id', key, '--root', '.']);
        if (round === 0) expect([isStored, isRegistered, done(0, ['token'])]).toEqual([false, false, false]);
        const engine = project.newEngine({ longLived: false });
        const { structured } = await project.call('memory_get', { key }, { engine });
        expect(structured.value).toBe(isStored ? value : undefined);
        expect(engine.registry.list().some(({ id }) => id === key)).toBe(isRegistered);
        engine.close();
        expect(withLedger(project, verifyChain).seq).toBe(ledgerEntries(project).length);
      }
      expect(drafts(project)).toEqual([]);
    });

    test('neither a batch nor an export passes for whole when it is cut short', async () => {
      const { project, disk } = prepare();
      await project.call('memory_put', { key: 'long', value: 'word '.repeat(100_000) });
      withLedger(project, (ledger) => {
        for (let n = 0; n < 1200; n++)
          ledger.append({ kind: 'tool', name: 'x'.repeat(100), sent: n, tokenizer: 'o200k_base' });
      });
      project.engine.close();
      expect(disk.run(200 * KB, ['savings', 'sign']).stderr).toMatch(DISK_FULL);
      expect(readdirSync(dataFile(project, 'ledger/batches'))).toEqual([]);
      const exported = disk.run(200 * KB, ['memory', 'export'], { outputTo: '~/backup.json' });
      expect(exported).toMatchObject({ status: 1, stderr: expect.stringMatching(DISK_FULL) });
    });

    test("setup leaves a client's settings as they were, and uninstall can still undo it", () => {
      const { project, disk } = prepare();
      writeHome(project, { '.cursor/mcp.json': JSON.stringify({ notes: 'mine '.repeat(8000) }) });
      linkSync(join(project.home, '.cursor/mcp.json'), join(project.home, 'second-name.json'));
      const before = everything(project);
      for (const room of [0, 16 * KB]) {
        expect(disk.run(room, ['setup', 'cursor'])).toMatchObject({
          status: 1,
          stderr: expect.stringMatching(DISK_FULL),
        });
        expect(everything(project)).toEqual(before);
      }
      expect(project.run(['setup', 'cursor']).status).toBe(0);
      expect(readHome(project, 'second-name.json')).toContain('"pith"');
      expect(project.run(['uninstall']).status).toBe(0);
      expect(everything(project)).toEqual(before);
    });

    test('a config that cannot be saved stays as it was', async () => {
      const { project, disk } = prepare();
      const previous = '# mine\n';
      project.configure(previous);
      const { api, child } = await startDashboard(project);
      await api('saveConfig', { text: previous, previous });
      const text = '# more\n'.repeat(2000);
      await disk.whileFull(child.pid, async () => {
        expect((await api('saveConfig', { text, previous })).error.code).toBe('disk_full');
      });
      expect(readFileSync(join(project.pithHome, 'config.toml'), 'utf8')).toBe(previous);
      expect(await api('saveConfig', { text, previous })).toBeNull();
    });

    test("a command's whole output and its status arrive, and hooks change nothing", () => {
      const { output } = fixture('python/pytest-verbose.fail');
      const { project, disk } = prepare({ pytest: '#!/bin/sh\ncat output; exit "$1"\n', output });
      chmodSync(project.path('pytest'), 0o755);
      project.configure('[shell]\nkeep_hours = 1\n');
      expect(disk.run(0, ['-c', './pytest 3'])).toMatchObject({ status: 3, stdout: output, stderr: '' });
      const lost = disk.run(0, ['-c', './pytest 0'], { outputTo: '~/log' });
      expect(lost).toMatchObject({ status: 1, stderr: expect.stringContaining('[disk_full]') });
      const read = {
        session_id: 'one',
        prompt_id: 'p',
        tool_name: 'mcp__pith__read_source',
        tool_input: { path: 'output' },
      };
      for (const event of [bashEvent(), { ...read, hook_event_name: 'PreToolUse' }]) {
        const { status, stdout } = disk.run(0, ['hook', 'claude'], { input: JSON.stringify(event) });
        expect([status, /updatedToolOutput|permissionDecision/.test(stdout)]).toEqual([0, false]);
      }
      expect(drafts(project)).toEqual([]);
      expect(project.run(['-c', './pytest 1']).stdout).toContain('pith expand');
    });
  },
);
