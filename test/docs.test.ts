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
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)].map(
      ([, target, anchor]) => ({
        file: target ? join(dirname(page), target) : page,
        anchor,
      }),
    ),
  );
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  expect(links).toContainEqual({ file: join('docs', 'clients.md'), anchor: 'hooks' });
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});
