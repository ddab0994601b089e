import { chmodSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LearningProject } from '../learning/support.ts';
import { connect } from '../support/mcp.ts';
import type { Project } from '../support/project.ts';

const handler = (name: string) =>
  `def ${name}(request):\n    """Retry a failed upload."""\n    return request.again()\n`;
const FILES = {
  'a/one.py': handler('north'),
  'b/two.py': handler('south'),
  'c/other.py': 'def paint(wall):\n    """Failed coats are painted over."""\n    return wall\n',
};
const QUERY = 'retry a failed upload';
const [ONE, TWO, OTHER] = ['a/one.py:north', 'b/two.py:south', 'c/other.py:paint'];
const edited = (path: string) => ({ [path]: `${FILES[path]}\n` });

function committed() {
  const project = new LearningProject(FILES);
  project.commit();
  return project;
}

describe('an edited file', () => {
  test('wins a tie in search and packs until it is committed, in a server and in a command', async () => {
    const project = committed();
    const { call } = await connect(project);
    const firsts = async () => {
      const replies = [await call('search_source', { query: QUERY }), await call('pack_context', { query: QUERY })];
      const texts = [...replies.map(({ text }) => text), project.run(['search', QUERY]).stdout];
      return [...new Set(texts.map((text) => /\w+\.py/.exec(text)[0]))];
    };
    expect(await firsts()).toEqual(['one.py']);
    project.write(edited('b/two.py'));
    expect(await firsts()).toEqual(['two.py']);
    expect((await call('search_source', { query: QUERY, explain: true })).text).toContain('recent_edit +');
    project.commit();
    expect(await firsts()).toEqual(['one.py']);
  });

  test('is known by its content, not its time, and asking git writes nothing', async () => {
    const project = committed();
    await project.search(QUERY);
    project.write(edited('b/two.py'));
    await project.search(QUERY);
    project.write(FILES);
    utimesSync(project.path('b/two.py'), new Date(), new Date(Date.now() + 60_000));
    const before = readFileSync(project.path('.git/index'));
    for (const engine of [project.engine, project.newEngine()])
      expect(await project.search(QUERY, {}, { engine })).toEqual([ONE, TWO, OTHER]);
    expect(readFileSync(project.path('.git/index'))).toEqual(before);
  });

  test('may be staged, untracked, or under a root inside the checkout', async () => {
    const project = committed();
    project.write({ 'b/zwölf.py': handler('west') });
    expect((await project.search(QUERY))[0]).toBe('b/zwölf.py:west');
    project.git('add', '-A');
    project.run(['register', '--repo-id', 'part', '--root', project.path('b')]);
    expect((await project.search(QUERY, { repo_id: 'part' }))[0]).toBe('zwölf.py:west');
  });

  test('outside git is one that changed while the server ran', async () => {
    const project = new LearningProject(FILES, { git: false });
    await project.engine.warm(project.root);
    project.write(edited('b/two.py'));
    expect(await project.search(QUERY)).toEqual([TWO, ONE, OTHER]);
  });

  test('stays down if it is beside the point', async () => {
    const project = committed();
    project.write({ ...edited('c/other.py'), 'new.py': 'def unrelated():\n    pass\n' });
    expect(await project.search(QUERY)).toEqual([ONE, TWO, OTHER]);
  });

  test("is found without running the repository's filters", async () => {
    const project = committed();
    project.write({ '.gitattributes': '*.py filter=probe\n', probe: '#!/bin/sh\ntouch ran\ncat\n' });
    chmodSync(project.path('probe'), 0o755);
    project.git('config', 'filter.probe.clean', './probe');
    project.write({ 'b/two.py': handler('SOUTH') });
    expect((await project.search(QUERY))[0]).toBe('b/two.py:SOUTH');
    expect(existsSync(project.path('ran'))).toBe(false);
  });

  test.each(['recent_edits', 'enabled'])('counts for nothing with %s off', async (setting) => {
    const project = committed();
    project.configure(`[learning]\n${setting} = false`);
    project.write(edited('b/two.py'));
    expect(await project.search(QUERY)).toEqual([ONE, TWO, OTHER]);
  });
});

describe('a marker', () => {
  const mark = async (project: Project, marker: string, target: string, agent_id = 'ann') =>
    expect((await project.call('agent_bus', { marker, target, agent_id })).isError).toBe(false);

  test.each([
    ['hot', 'b/two.py', [TWO, ONE, OTHER]],
    ['stuck', 'south', [TWO, ONE, OTHER]],
    ['claimed', 'b', [TWO, ONE, OTHER]],
    ['avoid', 'a/one.py', [TWO, ONE, OTHER]],
    ['hot', 'c/other.py', [ONE, TWO, OTHER]],
  ])('%s on %s breaks ties only', async (marker, target, order) => {
    const project = committed();
    await mark(project, marker, target);
    expect(await project.search(QUERY)).toEqual(order);
    expect((await project.call('pack_context', { query: QUERY })).structured.items[0].path).toBe(
      order[0].split(':')[0],
    );
  });

  test('counts neither for the agent that set it, nor with markers off', async () => {
    const project = committed();
    await mark(project, 'hot', 'b/two.py');
    expect((await project.search(QUERY, { agent_id: 'ann' }))[0]).toBe(ONE);
    project.configure('[learning]\nmarkers = false');
    expect((await project.search(QUERY))[0]).toBe(ONE);
  });
});
