import { expect, test } from 'vitest';
import { seededRandom } from '../../bench/support/summary.ts';
import { textCandidates } from '../../src/search/text-candidates.ts';
import { escapeRegExp } from '../../src/support/text.ts';
import { Project } from '../support/project.ts';

const PIECES = ['get', 'Name', 'Names', 'HTTP', 'Server', 'url', 's', 'X', '2', '_', '_', '.', '(', ' ', ' ', '\n'];
const SYNTAX = ['\\b', '\\s*', '\\s+', '\\w*', '.', '(get|Name)', '(?:url)?', '(HTTP)+', '(?=\\w)', '^', '$', '|'];

test('no file that matches a pattern is ruled out, and many that do not are', async () => {
  const random = seededRandom(5);
  const below = (count: number) => Math.floor(random() * count);
  const texts = Array.from({ length: 40 }, () =>
    Array.from({ length: 30 }, () => PIECES[below(PIECES.length)]).join(''),
  );
  const snapshot = await new Project(Object.fromEntries(texts.map((text, at) => [`${at}.txt`, text]))).snapshot();
  let narrowed = 0;
  for (let round = 0; round < 3000; round++) {
    const start = below(60);
    const literal = texts[below(texts.length)].slice(start, start + 2 + below(14));
    const cut = below(literal.length + 1);
    const syntax = round % 3 ? SYNTAX[below(SYNTAX.length)] : '';
    const source = escapeRegExp(literal.slice(0, cut)) + syntax + escapeRegExp(literal.slice(cut));
    const pattern = new RegExp(source, round % 7 ? 'm' : 'mi');
    const { files } = textCandidates(snapshot, pattern);
    const lost = snapshot.files.filter((file) => !files.includes(file) && pattern.test(snapshot.source(file).text));
    expect(lost, String(pattern)).toEqual([]);
    if (files.length < snapshot.files.length) narrowed++;
  }
  expect(narrowed).toBeGreaterThan(1000);
});
