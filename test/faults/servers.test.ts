import { execFile } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { verifyChain } from '../../src/ledger/batch.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';
import {
  answersAtStart,
  ledgerEntries,
  modules,
  NO_RATE_LIMIT,
  PATIENCE,
  randomNumbers,
  rounds,
  withLedger,
} from './support.ts';

const ARGS = ['--tools', 'all', '--output-mode', 'legacy_dual'];
const PATIENT = `${NO_RATE_LIMIT}[server]\nindex_wait_ms = 170000\n`;

test(
  'while branches are switched, each file is quoted from one of them, and afterwards from the right one',
  PATIENCE,
  async () => {
    const project = new Project();
    project.configure(PATIENT);
    // The second branch lacks some files, and has every line of the others elsewhere.
    const branches = [
      modules(130, 0),
      Object.fromEntries(Object.entries(modules(110, 1)).map(([path, text]) => [path, `# moved\n${text}`])),
    ];
    for (const [number, files] of branches.entries()) {
      project.git('checkout', '-q', '-b', `b${number}`);
      for (const path of Object.keys(branches[0])) project.remove(path);
      project.write(files);
      project.commit();
    }
    const { call } = await connect(project, { args: ARGS });
    const random = randomNumbers();
    const branchesQuoted = async (file: number) => {
      const { text, isError } = await call('inspect_symbol', { query: `work_${file}_2` });
      if (isError) expect(text).toMatch(/^\[(file_changed|not_found)\]/);
      const rows = [...text.matchAll(/^(\d+)\t(.*)$/gm)];
      if (rows.length === 0) return undefined;
      const linesOf = (branch: number) => branches[branch][`mod${file}.py`]?.split('\n') ?? [];
      return [0, 1].filter((branch) => rows.every(([, line, source]) => linesOf(branch)[+line - 1] === source));
    };
    let overlapping = 0;
    for (let round = 0; round < rounds(6, 200); round++) {
      const branch = round % 2;
      let isSwitching = true;
      const checkout = promisify(execFile)('git', ['checkout', '-q', `b${branch}`], {
        cwd: project.root,
        env: project.env,
      });
      const switched = checkout.finally(() => (isSwitching = false));
      for (; isSwitching; overlapping++) expect(await branchesQuoted(random(130))).not.toEqual([]);
      await switched;
      expect(await branchesQuoted(random(110))).toEqual([branch]);
      expect(await branchesQuoted(110 + random(20))).toEqual(branch ? undefined : [0]);
    }
    expect(overlapping).toBeGreaterThanOrEqual(rounds(6, 200));
    expect(await answersAtStart(project)).toEqual(await answersAtStart(project, { isFresh: true }));
  },
);

test('eight servers on one repository each answer from the disk as it was during the call', PATIENCE, async () => {
  const project = new Project(modules(120, 0));
  project.configure(PATIENT);
  const editions = Array.from({ length: 8 }, () => 0);
  const edit = (owner: number) => {
    const edition = ++editions[owner];
    const draft = join(project.scratch, 'draft');
    writeFileSync(draft, `${'\n'.repeat(edition)}def live_${owner}():\n    return ${edition}\n`);
    renameSync(draft, project.path(`live${owner}.py`));
  };
  for (const owner of editions.keys()) edit(owner);
  const servers = await Promise.all(editions.map(() => connect(project, { args: ARGS })));
  let outrun = 0;
  const steps = rounds(6, 150);
  const random = randomNumbers();
  await Promise.all(
    servers.map(async ({ call }, owner) => {
      for (let step = 0; step < steps; step++) {
        edit(owner);
        const other = random(editions.length);
        const oldest = editions[other];
        const { text } = await call('inspect_symbol', { query: `live_${other}` });
        // A file that is replaced during every attempt to read it gets an error, which is no wrong answer.
        const isOutrun = text.startsWith('[file_changed]') && editions[other] - oldest >= 3;
        outrun += +isOutrun;
        const [, line, edition] = /^(\d+)\t {4}return (\d+)$/m.exec(text)?.map(Number) ?? [];
        if (!isOutrun)
          expect([line, edition >= oldest && edition <= editions[other]], text).toEqual([edition + 2, true]);
        expect((await call('memory_put', { key: `${owner} ${step}`, value: step })).text).toContain('stored');
      }
    }),
  );
  for (const { client } of servers) await client.close();

  const calls = steps * servers.length;
  expect(outrun).toBeLessThan(calls / 4);
  expect(JSON.parse(project.run(['memory', 'list', '--json']).stdout).entries).toHaveLength(calls);
  const entries = ledgerEntries(project);
  expect(entries.filter(({ kind }) => kind === 'tool')).toHaveLength(2 * calls);
  expect(withLedger(project, verifyChain).seq).toBe(entries.length);
  expect(await answersAtStart(project)).toEqual(await answersAtStart(project, { isFresh: true }));
});
