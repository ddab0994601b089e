import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { graphOf, isEdge } from '../../src/graph/graph.ts';
import { importsOf } from '../../src/graph/imports.ts';
import { LANGUAGES } from '../../src/languages/table.ts';
import { Project } from '../support/project.ts';

const FIXTURES = 'test/fixtures/languages';

/** What Pith knows of each language's `sample` file. All share one repository, as they would in a user's. */
async function factsByLanguage(resave = (text: string) => text) {
  const paths = readdirSync(FIXTURES, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'facts.txt')
    .map((entry) => join(entry.parentPath, entry.name));
  const files = paths.map((path) => [relative(FIXTURES, path), resave(readFileSync(path, 'utf8'))]);
  const snapshot = await new Project(Object.fromEntries(files)).snapshot();
  const graph = graphOf(snapshot);
  const samples = snapshot.files.filter(({ path }) => path.includes('/sample.'));
  return samples.map((file) => {
    const { symbols, hasSyntaxErrors } = snapshot.outline(file);
    const targetOf = (link) => {
      const target =
        link.to === undefined ? link.status : `${snapshot.fileOf(link.to).path} ${snapshot.nameOf(link.to)}`;
      return link.to === undefined || isEdge(link) ? target : `${target} (guess by ${link.reason})`;
    };
    const lines = [
      ...symbols.map(
        ({ line, endLine, kind, qualifiedName, doc, signature }) =>
          `${line}-${endLine} ${kind} ${qualifiedName}${doc ? ' (documented)' : ''}: ${signature}`,
      ),
      ...importsOf(graph.model(file)).map(
        ({ fact, paths, package: name }) =>
          `${fact.line} import ${fact.module} -> ${paths.join(' ') || name || 'external'}`,
      ),
      ...graph.linksIn(file, { uses: false }).map((link) => `${link.line} call ${link.name} -> ${targetOf(link)}`),
    ];
    return { folder: file.path.split('/')[0], language: file.language, hasSyntaxErrors, text: `${lines.join('\n')}\n` };
  });
}

describe('the fixtures', () => {
  let clean: ReturnType<typeof factsByLanguage>;

  test.each(LANGUAGES.map(({ id }) => id))('%s', { timeout: 120_000 }, async (id) => {
    clean ??= factsByLanguage();
    const facts = (await clean).find(({ folder }) => folder === id);
    expect(facts).toMatchObject({ language: id, hasSyntaxErrors: undefined });
    await expect(facts.text).toMatchFileSnapshot(`../fixtures/languages/${id}/facts.txt`);
    // Every fixture documents a symbol, imports a file, and calls `helper` in it.
    expect(facts.text).toContain('(documented)');
    expect(facts.text).toMatch(/^\d+ import /m);
    if (id !== 'css') expect(facts.text).toMatch(new RegExp(`^\\d+ call \\S*helper -> ${id}/\\S*util\\S* \\S+$`, 'im'));
  });

  test('a BOM and CRLF change nothing', { timeout: 120_000 }, async () => {
    clean ??= factsByLanguage();
    expect(await factsByLanguage((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(await clean);
  });
});
