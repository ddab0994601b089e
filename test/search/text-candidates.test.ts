import { expect, test } from 'vitest';
import { seededRandom } from '../../bench/support/summary.ts';
import { textCandidates } from '../../src/search/text-candidates.ts';
import { escapeRegExp } from '../../src/support/text.ts';
import { Project } from '../support/project.ts';

const PIECES = ['get', 'Name', 'Names', 'HTTP', 'Server', 'url', 's', 'X', '2', '_', '_', '.', '(', ' ', ' ', '\n'];
const BEYOND_ASCII = ['É', 'é', 'Ж', 'ж', '数据', '😀'];
const SYNTAX = ['\\b', '\\s*', '\\s+', '\\w*', '.', '(get|Name)', '(?:url)?', '(HTTP)+', '(?=\\w)', '^', '$', '|'];

test.for([
  ['ASCII', PIECES],
  ['other scripts', [...PIECES, ...BEYOND_ASCII]],
] as const)('in %s, no file that matches a pattern is ruled out, and many that do not are', async ([, pieces]) => {
  const random = seededRandom(5);
  const below = (count: number) => Math.floor(random() * count);
  const texts = Array.from({ length: 40 }, () =>
    Array.from({ length: 30 }, () => pieces[below(pieces.length)]).join(''),
  );
  const snapshot = await new Project(Object.fromEntries(texts.map((text, at) => [`${at}.txt`, text]))).snapshot();
  let narrowed = 0;
  for (let round = 0; round < 3000; round++) {
    const start = below(60);
    const literal = texts[below(texts.length)].slice(start, start + 2 + below(14));
    const cut = below(literal.length + 1);
    const syntax = round % 3 ? SYNTAX[below(SYNTAX.length)] : '';
    const source = escapeRegExp(literal.slice(0, cut)) + syntax + escapeRegExp(literal.slice(cut));
    const pattern =
      round % 7
        ? new RegExp(source, 'm')
        : new RegExp(
            source.replace(/[éж]/g, (letter) => letter.toUpperCase()),
            'mi',
          );
    const files = textCandidates(snapshot, pattern);
    const lost = snapshot.files.filter((file) => !files.includes(file) && pattern.test(snapshot.source(file).text));
    expect(lost, String(pattern)).toEqual([]);
    if (files.length < snapshot.files.length) narrowed++;
  }
  expect(narrowed).toBeGreaterThan(1000);
});

test('a part of a word rules out the files that lack it', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 50 }, (_, at) => [`${at}.txt`, `reconnect${at} and disconnect`]),
  );
  const snapshot = await new Project({ ...files, 'wanted.txt': 'an interconnection' }).snapshot();
  for (const pattern of [/terconnecti/, /TERCONNECTI/i])
    expect(textCandidates(snapshot, pattern).map(({ path }) => path)).toEqual(['wanted.txt']);
});
