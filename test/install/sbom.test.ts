import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { billOfMaterials } from '../../scripts/release/sbom.ts';
import { builtFile } from '../../src/support/package.ts';

test('the SBOM lists the addon and what is bundled, once each, and no build tool', () => {
  const { components } = billOfMaterials();
  const names = components.map(({ name }) => name);
  const grammars = readdirSync(builtFile('grammars')).flatMap((file) => /^tree-sitter-\w+/.exec(file) ?? []);
  const shipped = ['@photostructure/sqlite', 'sqlite', 'zod', 'web-tree-sitter', 'react-dom', 'd3-zoom', ...grammars];
  expect(names).toEqual(expect.arrayContaining(shipped));
  expect(names.filter((name) => ['esbuild', 'vitest', 'typescript'].includes(name))).toEqual([]);
  expect(new Set(components.map((component) => component['bom-ref'])).size).toBe(components.length);
  expect(components.filter(({ licenses }) => !licenses)).toEqual([]);
});
