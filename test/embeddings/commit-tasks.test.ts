import { expect, test } from 'vitest';
import { commitTasks } from '../../bench/support/commit-tasks.ts';
import { Project } from '../support/project.ts';

test('commits that explain a change to existing source become tasks on their parent', () => {
  const project = new Project({ 'src/café.py': '0', 'src/b.py': '0', 'tests/test_b.py': '0', 'README.md': '0' });
  const commit = (message: string, ...paths: string[]) => {
    project.write(Object.fromEntries(paths.map((path) => [path, message])));
    project.git('add', '-A');
    project.git('commit', '-q', '--allow-empty', '-m', message);
    return project.git('rev-parse', 'HEAD').trim();
  };
  const first = commit('Start the project with two modules');
  commit('Round prices half to even\n\nSigned-off-by: test', 'src/café.py', 'src/new.py', 'tests/test_b.py');
  commit('An empty commit with many words');
  commit('Explain the rounding in the manual', 'README.md');
  commit('Bump the version to the next one', 'src/b.py');
  const last = commit('typo', 'src/b.py');
  commit('Retry a refused payment once', 'src/b.py', 'src/new.py');
  expect(commitTasks(project.root, 10)).toMatchObject([
    { parent: last, query: 'Retry a refused payment once', files: ['src/b.py', 'src/new.py'] },
    { parent: first, query: 'Round prices half to even', files: ['src/café.py'] },
  ]);
  expect(commitTasks(project.root, 1)).toHaveLength(1);
});
