import { existsSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { factsByFile } from '../support/facts.ts';
import { manyFiles, Project } from '../support/project.ts';

const WORDS = ['greet', 'parseHeader', 'load_config', 'Reader', 'flush'];

/** All that the index can say, in a form that does not depend on how it was built. */
async function everything(project: Project, engine = project.engine) {
  const snapshot = await project.snapshot(engine);
  const replies = [];
  for (const query of [...WORDS, 'load the header reader']) {
    replies.push((await project.call('search_source', { query, limit: 50 }, { engine })).text);
  }
  return { files: factsByFile(snapshot), columns: snapshot.columns, replies };
}

const folder = fc.constantFrom('a', 'b', 'a/c');
const path = fc.tuple(folder, fc.constantFrom('x.py', 'y.ts', 'z.md')).map((parts) => parts.join('/'));
const word = fc.constantFrom(...WORDS);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: path, pairs: fc.array(fc.tuple(word, word), { maxLength: 3 }) }) },
  fc.record({ remove: fc.oneof(path, folder) }),
  fc.record({ from: path, to: path }),
  fc.record({ from: fc.constantFrom('a', 'b'), to: fc.constantFrom('a', 'b') }),
  fc.record({ ignore: fc.constantFrom('', '*.py', 'c/') }),
);

function apply(project: Project, { write, pairs, remove, from, to, ignore }) {
  if (write) {
    const declare = ([name, callee]) =>
      write.endsWith('.py') ? `def ${name}():\n    ${callee}()\n` : `function ${name}() { ${callee}(); }\n`;
    project.write({ [write]: pairs.map(declare).join('\n') });
  } else if (remove) project.remove(remove);
  else if (ignore !== undefined) project.write({ 'a/.gitignore': ignore });
  else if (from !== to && existsSync(project.path(from))) {
    project.write({ [to.includes('.') ? to : `${to}/placeholder`]: '' });
    project.remove(to);
    renameSync(project.path(from), project.path(to));
  }
}

test('after any edits, renames and deletions the index equals a full one', async () => {
  const project = new Project();
  const rescanning = project.newEngine({ longLived: false });
  let builds = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 6, maxLength: 12 }),
      async (rounds) => {
        for (const [index, steps] of rounds.entries()) {
          for (const each of steps) apply(project, each);
          await project.snapshot(index % 3 ? project.engine : rescanning);
        }
        const fresh = project.newEngine({ pithHome: join(project.scratch, `full-${builds++}`), longLived: false });
        const expected = await everything(project, fresh);
        fresh.close();
        expect(await everything(project)).toEqual(expected);
        expect(await everything(project, rescanning)).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
});

test('merging segments changes no answer', async () => {
  const project = new Project();
  for (let edit = 0; edit < 60; edit++) {
    project.write({ [`m${edit % 40}.py`]: `def greet${edit}():\n    flush(${edit})\n` });
    await project.snapshot();
  }
  const merged = await everything(project);
  expect(new Set((await project.snapshot()).files.map(({ content }) => content.segment)).size).toBeLessThan(26);
  expect(merged).toEqual(await everything(project, project.newEngine({ pithHome: join(project.scratch, 'full') })));
});

test('a write shows in the very next call, even with the same size and time', async () => {
  const project = new Project({ '.gitignore': '*.log', 'a.py': 'def word_aa(): pass' });
  const { mtime } = statSync(project.path('a.py'));
  for (const name of ['word_bb', 'word_cc', 'word_dd', 'word_ee']) {
    project.write({ 'a.py': `def ${name}(): pass` });
    utimesSync(project.path('a.py'), mtime, mtime);
    expect(await project.search(name)).toEqual([`a.py:${name}`]);
  }
  const before = (await project.call('search_source', { query: 'word' })).structured;
  project.write({ 'debug.log': 'word' });
  expect((await project.call('search_source', { query: 'word' })).structured).toEqual({
    ...before,
    freshness: 'fresh',
    warnings: [],
  });
});

test('a burst of changes too large for the watcher loses none', async () => {
  const project = new Project({ 'a/one.txt': '', 'a/two.txt': '' });
  await project.snapshot();
  for (let n = 0; n < 18_000; n++) utimesSync(project.path(n % 2 ? 'a/one.txt' : 'a/two.txt'), n, n);
  project.write({ 'late.py': 'def late(): pass' });
  expect(await project.search('late')).toEqual(['late.py:late']);
});

test('the worker count changes no answer, and a branch seen before is not parsed again', async () => {
  const project = new Project(manyFiles(900, 3));
  project.commit();
  const answers = [];
  for (const workers of [1, 3]) {
    await project.call('reindex', { full: true, workers });
    answers.push((await project.call('search_source', { query: 'work value 12' })).text);
  }
  expect(answers[0]).toBe(answers[1]);
  project.write({ 'pkg0/mod0.py': 'x = 1' });
  expect((await project.call('reindex')).structured).toMatchObject({ changed: 1, parsed: 1 });
  project.git('checkout', '.');
  expect((await project.call('reindex')).structured).toMatchObject({ changed: 1, parsed: 0 });
});
