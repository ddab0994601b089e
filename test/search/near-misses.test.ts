import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

const FILES = {
  'src/net/client.py':
    'class Client:\n    def send(self):\n        retry = 1\n        return retry\n\ndef resolve(): pass\n',
  'src/stale.py': 'def resolve_stale_time(): pass\n',
  'src/logo.png': new Uint8Array([137, 0, 0]),
  '.github/ci.yml': 'on: push\n',
  'notes.md': 'See any *.yml file.\n',
  '.gitignore': 'build/\n',
  'build/out.py': '',
};

test('a misspelt name leads to the right one, and the reply says so', async () => {
  const project = new Project(FILES);
  for (const [query, meant] of [
    ['sned', 'send'],
    ['resolve_stal_tme', 'resolve_stale_time'],
  ]) {
    const { structured, text } = await project.call('search_source', { query });
    expect(structured).toMatchObject({ corrected_query: meant, warnings: ['weak_match'] });
    expect(structured.hits[0].symbol).toContain(meant);
    expect(text).toContain(`These are the hits for ${meant}.`);
  }
  const { structured } = await project.call('inspect_symbol', { query: 'Client.sned' });
  expect(structured).toMatchObject({ status: 'not_found', suggestions: [{ symbol: 'Client.send' }] });
  expect((await project.call('find_symbols', { pattern: 'Cleint' })).text).toContain('Similar names: Client.');
  expect(await project.search('zebra')).toEqual([]);
});

test('a name that lies outside the path is not called undefined', async () => {
  const { structured } = await new Project(FILES).call('search_source', { query: 'send', path: '*.yml' });
  expect(structured).toMatchObject({ hits: [], warnings: [] });
});

test('a glob finds files, and the matching lines of a symbol share its heading', async () => {
  const project = new Project(FILES);
  expect(await project.search('*.yml')).toEqual(['.github/ci.yml']);
  expect(await project.search('*.yml', { mode: 'exact' })).toEqual(['notes.md']);
  const { text } = await project.call('search_source', { query: 'retry', mode: 'exact' });
  expect(text).toContain('client.py:3 Client.send\n 3: retry = 1\n 4: return retry');
});

test('read lists a folder, takes path:symbol, and names the file that was meant', async () => {
  const project = new Project(FILES);
  const read = async (path: string, args = {}) => (await project.call('read_source', { path, ...args })).text;
  expect(await read('src')).toContain('src/, 2 files, 7 lines\nnet/ 1 file, 6 lines\nstale.py 1\nlogo.png (binary)');
  expect(await read('src', { mode: 'map@2' })).toMatch(/7 lines\nlogo.png \(binary\)$/);
  expect(await read('.')).not.toContain('build');
  expect(await read('build')).toContain('Ignored files are not listed.');
  expect(await read('src/net/client.py:Client.send')).toMatch(/\n2\t {4}def send.*\n3.*\n4\t {8}return retry$/);
  for (const path of ['client.py', 'src/client.py', 'src/net/cleint.py'])
    expect(await read(path)).toContain('Similar paths: src/net/client.py.');
});

test.each(['NFC', 'NFD'])('accents saved as %s are found as typed in the other form', async (form) => {
  const [saved, typed] = form === 'NFC' ? ['NFC', 'NFD'] : ['NFD', 'NFC'];
  const project = new Project({
    ['café/thé.py'.normalize(saved)]: 'def brew():\n    "crème"\n'.normalize(saved),
    ['café/privé/a.txt'.normalize(saved)]: 'crème',
    '.pithignore': 'privé/'.normalize(typed),
  });
  const [path, hit] = ['café/thé.py'.normalize(typed), 'café/thé.py:brew'.normalize(saved)];
  expect((await project.call('read_source', { path })).text).toContain('def brew');
  expect((await project.call('inspect_symbol', { query: `${path}:brew` })).text).toContain('def brew');
  for (const mode of ['exact', 'keyword'])
    expect(await project.search('crème'.normalize(typed), { mode, path: 'café'.normalize(typed) })).toEqual([hit]);
});

test('a report about something else is called a weak match', async () => {
  const project = new Project(FILES);
  const warnings = async (title: string) => {
    const query = `${title}\n\nSince the firmware upgrade, paper jams in tray two.\nThe client sees a blinking lamp.`;
    return (await project.call('pack_context', { query })).structured.warnings;
  };
  expect(await warnings('Printer cartridge leaks ink')).toEqual(['weak_match']);
  expect(await warnings('Client.send should retry')).toEqual([]);
});
