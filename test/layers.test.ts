import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = [
  ['support', 'config', 'storage', 'tokens', 'workspace'],
  ['index', 'languages', 'embeddings'],
  [
    'search',
    'graph',
    'context',
    'shell',
    'memory',
    'routing',
    'summary',
    'ledger',
    'learning',
    'governance',
    'remote',
    'clients',
  ],
  ['operations'],
  ['cli', 'mcp', 'http', 'proxy', 'daemon'],
];

const layerOf = (file: string) => LAYERS.findIndex((folders) => folders.includes(relative('src', file).split(sep)[0]));
const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => join('src', name));

test('every source file is in a layer', () => {
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('imports point down the layers only', () => {
  const imports = sources.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)].map(([, target]) => [
      file,
      join(dirname(file), target),
    ]),
  );
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(imports.filter(([file, target]) => layerOf(target) > layerOf(file))).toEqual([]);
});
