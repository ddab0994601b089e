import { describe, expect, test } from 'vitest';
import { LearningProject } from '../learning/support.ts';
import type { Project } from '../support/project.ts';

const body = (word: string, count: number) =>
  Array.from(
    { length: count },
    (_, n) => `    ${word}${n + 10} = ${word}_${n + 10}(${word}${n + 9}, ${n + 40})\n`,
  ).join('');
const parser = (name: string, word: string, doc = 'Parse the cookie header.', count = 14) =>
  `def ${name}(header):\n    """${doc}"""\n${body(word, count)}\n\n`;

/** The reply with the setting on, and off. */
async function both(project: Project, tool: string, input: object) {
  const on = await project.call(tool, input);
  project.configure('[learning]\nredundancy = false');
  return [on.text, (await project.call(tool, input)).text];
}

describe('a copy of what is shown gives way', () => {
  test('to other code in a pack, and is still named', async () => {
    const project = new LearningProject({
      'a/first.py': parser('north', 'alpha'),
      'b/second.py': parser('south', 'alpha'),
      'c/third.py': parser('yonder', 'omega'),
    });
    const [on, off] = await both(project, 'pack_context', { query: 'parse the cookie header', max_tokens: 620 });
    expect(off).toMatch(/def north[\s\S]*def south/);
    expect(off).not.toContain('def yonder');
    expect(on).toMatch(/def north[\s\S]*def yonder/);
    expect(on).toContain('related: b/second.py:1 south');
  });

  test('to other code in a task read, and stays in the outline', async () => {
    const filler = Array.from({ length: 20 }, (_, n) => parser(`paint${n}`, `coat${n}x`, 'Paint.')).join('');
    const source = parser('north', 'alpha') + parser('south', 'alpha') + parser('yonder', 'omega') + filler;
    const input = { path: 'a.py', mode: 'task', query: 'parse the cookie', max_tokens: 720 };
    const [on, off] = await both(new LearningProject({ 'a.py': source }), 'read_source', input);
    expect(off).toContain('\tdef south');
    expect(off).not.toContain('\tdef yonder');
    expect(on).toContain('\tdef yonder');
    expect(on).not.toContain('\tdef south');
    expect(on).toContain('19-34 south');
  });

  test('to another line among the lines of a hit', async () => {
    const repeated = '    log.debug("cookie expiry was checked again for this visitor")\n'.repeat(3);
    const source = `def check(jar):\n${repeated}    jar.drop(cookie, when=expiry)\n`;
    const [on, off] = await both(new LearningProject({ 'a.py': source }), 'search_source', { query: 'cookie expiry' });
    expect(on).toContain('jar.drop');
    expect(off).not.toContain('jar.drop');
  });
});
