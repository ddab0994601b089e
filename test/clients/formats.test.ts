import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serverEdit } from '../../src/clients/edits.ts';
import { JSONC } from '../../src/clients/formats/json.ts';
import { TOML } from '../../src/clients/formats/toml.ts';

const ENTRY = { command: 'C:\\Program Files\\node.exe', args: ['/é "x"/pith.js', 'serve'], env: { PITH_HOME: '/h' } };
const OPTIONS = { seed: 7, numRuns: 300 };

const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // a, "b" }\n', '/* c, */', '\n\n  // d\n  ');
const objectOf = (members: fc.Arbitrary<string[]>) =>
  fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([list, gaps, endsInComma]) => {
    const spaced = list.map((member) => gaps.next().value + member + gaps.next().value);
    return `{${spaced.join(',')}${endsInComma ? `,${gaps.next().value}` : ''}}`;
  });
const foreign = fc.shuffledSubarray(['"a": 1', '"b": [1, {}]', '"c": {"pith": "}"}'], { minLength: 1 });
const settings = objectOf(
  fc
    .tuple(foreign, fc.option(objectOf(foreign)))
    .map(([members, servers]) => (servers ? [`"servers": ${servers}`, ...members] : members)),
);

function check(format: typeof JSONC, text: string) {
  const edit = serverEdit('file', format, 'servers', ENTRY);
  const added = edit.apply(text);
  const before = format.parse(text);
  expect(format.parse(added)).toEqual({ ...before, servers: { ...before.servers, pith: ENTRY } });
  expect(edit.apply(added)).toBe(added);
  expect(edit.revert(added)).toBe(text);
}

test('adding an entry to any JSON layout changes only that entry, and removing it gives the same bytes', () => {
  fc.assert(
    fc.property(settings, (text) => check(JSONC, text)),
    OPTIONS,
  );
});

test('of a key that was pasted twice, the one that clients read gets the entry', () => {
  check(JSONC, '{"servers": {"a": 1}, "servers": {"b": 2}}');
});

test('removing an entry that others have built around keeps their members and comments', () => {
  const members = fc.shuffledSubarray(['"a": 1', `"pith": ${JSON.stringify(ENTRY)}`, '"b": 2'], { minLength: 3 });
  const comments = (text: string) => text.match(/\/\/.*|\/\*.*?\*\//g);
  fc.assert(
    fc.property(objectOf(members), (servers) => {
      const rest = serverEdit('file', JSONC, 'servers', ENTRY).revert(`{"servers": ${servers}}`);
      expect(JSONC.parse(rest)).toEqual({ servers: { a: 1, b: 2 } });
      expect(comments(rest)).toEqual(comments(servers));
    }),
    OPTIONS,
  );
});

test('the same holds for TOML', () => {
  const parts = fc.shuffledSubarray([
    '# note',
    '',
    '[servers.db] # theirs\ncommand = "db"',
    '[servers.pithy]\nlist = [\n  ["servers"],\n]',
    "[other]\n'a=b' = '''\n[servers.pith]\n'''\nbig = 9007199254740993",
    '[[rules]]\nat = 1979-05-27',
  ]);
  fc.assert(
    fc.property(parts, fc.constantFrom('\n', '\r\n'), (lines, ending) =>
      check(TOML, lines.map((line) => `${line}\n`.replaceAll('\n', ending)).join('')),
    ),
    { ...OPTIONS, numRuns: 60 },
  );
});
