import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { languageReference } from '../../scripts/language-reference.ts';
import { builtFile } from '../../src/support/package.ts';

test('docs/languages.md is current', () => expect(languageReference()).toMatchFileSnapshot('../../docs/languages.md'));

test('every grammar in the package is credited with its licence', () => {
  const notices = readFileSync(builtFile('THIRD-PARTY-NOTICES.txt'), 'utf8').split(/\n-{80}\n/);
  const grammars = readdirSync(builtFile('grammars')).filter((name) => name.startsWith('tree-sitter-'));
  const isCredited = (file: string) =>
    notices.some(
      (notice) => notice.split(/[ .]/)[0] === file.replace('.wasm', '') && /hereby granted|Apache License/.test(notice),
    );
  expect(grammars.length).toBeGreaterThan(30);
  expect(grammars.filter((file) => !isCredited(file))).toEqual([]);
});
