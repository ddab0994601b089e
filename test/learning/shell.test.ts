import { expect, test } from 'vitest';
import { nothingLearned } from '../../src/learning/learned.ts';
import { FILTERS } from '../../src/shell/filters/index.ts';
import { shorten } from '../../src/shell/shorten.ts';
import { bashEvent, PASSING } from '../clients/support.ts';
import { FIXTURES } from '../shell/fixtures.ts';
import type { Project } from '../support/project.ts';
import { hook, LearningProject, moveOn, program, thresholds } from './support.ts';

const OUTPUT = `${'tests/test_a.py::test_one PASSED [ 50%]\n'.repeat(60)}===== 60 passed in 1.00s =====\n`;

const handleIn = (text: string) => /sh:\d{12}/.exec(text)?.[0];
const wrapped = (project: Project) => project.run(['-c', 'bin/pytest -v']).stdout;

const everyFilterAt = (step: number) => ({
  ...nothingLearned(),
  thresholds: Object.fromEntries(
    FILTERS.map(({ name }) => [`shell:${name}`, { step, streak: 0, bounces: 0, clean: 0 }]),
  ),
});

test('an expand has that filter leave short outputs whole, for eight runs', () => {
  const project = new LearningProject();
  program(project, 'pytest', OUTPUT);
  project.run(['expand', handleIn(wrapped(project))]);
  expect(wrapped(project)).toBe(OUTPUT);
  const afterBash = (stdout: string) => hook(project, bashEvent('pytest -v', { stdout }))?.updatedToolOutput.stdout;
  expect(afterBash(OUTPUT.repeat(4))).toContain('pith expand');
  expect(thresholds(project)['shell:pytest']).toMatchObject({ step: 1, bounces: 1, clean: 1 });
  for (let run = 0; run < 7; run++) expect(afterBash(OUTPUT)).toBeUndefined();
  expect(thresholds(project)['shell:pytest'].step).toBe(0);
  expect(wrapped(project)).toContain('pith expand');
});

test('run_shell learns from a read of its handle, and generosity uncovers no secret', async () => {
  const project = new LearningProject();
  project.configure('[shell]\nallow = ["bin/pytest"]');
  program(project, 'pytest', OUTPUT);
  const run = async () =>
    (await project.call('run_shell', { command: 'bin/pytest -v' }, { toolsets: new Set(['shell']) })).structured;
  await project.call('read_source', { path: (await run()).handle });
  expect(await run()).toMatchObject({ text: OUTPUT.trimEnd(), handle: null });
  const token = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;
  program(project, 'pytest', `using ${token}\n${OUTPUT}`);
  expect(wrapped(project)).toMatch(/^using (?!ghp_a1B2).*\n[\s\S]*pith expand/);
});

test('an output that nobody expands is a clean run, and with learning off an expand changes nothing', async () => {
  const project = new LearningProject();
  hook(project, bashEvent(PASSING.command));
  await moveOn(project);
  project.configure('[learning]\nenabled = false');
  program(project, 'pytest', OUTPUT);
  project.run(['expand', handleIn(wrapped(project))]);
  expect(wrapped(project)).toContain('pith expand');
  expect(thresholds(project)['shell:pytest']).toMatchObject({ step: 0, bounces: 0, clean: 1 });
});

test('the rows of a long listing follow the step, and the rows about trouble stay at each', () => {
  const output = `${Array.from({ length: 3000 }, (_, n) => `src/a.py:${n + 1}:value = ${n}\n`).join('')}src/b.py:1:fatal\n`;
  const texts = [-1, 0, 1, 2].map(
    (step) => shorten({ command: 'grep -rn a src', output }, [], everyFilterAt(step)).text,
  );
  expect(texts.map((text) => text.match(/value/g).length)).toEqual([200, 300, 600, 1200]);
  for (const text of texts) expect(text).toContain('fatal');
});

test.each([-1, 1, 2])('at step %i every captured run keeps its failures and its verdict', (step) => {
  const learned = everyFilterAt(step);
  for (const run of FIXTURES) {
    const [plain, adapted] = [undefined, learned].map((state) => shorten(run, [], state)?.text);
    if (!plain || !adapted) continue;
    for (const kept of run.keeps.filter((words) => plain.includes(words) && run.output.includes(words)))
      expect(adapted, run.name).toContain(kept);
  }
});
