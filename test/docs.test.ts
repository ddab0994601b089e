import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { toolReference } from '../scripts/tool-reference.ts';

test('the tool reference is current', () => expect(toolReference()).toMatchFileSnapshot('../docs/tools.md'));

test('links between the pages lead somewhere', () => {
  const pages = ['README.md', ...readdirSync('docs').map((name) => join('docs', name))].filter((page) =>
    page.endsWith('.md'),
  );
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([\w./-]+)[#)]/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );
  expect(links).toContain(join('docs', 'tools.md'));
  expect(links.filter((link) => !existsSync(link))).toEqual([]);
});
