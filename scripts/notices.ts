import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

// This package ships the grammars of many projects without their licences.
const GRAMMAR_COLLECTION = 'node_modules/tree-sitter-wasm/';

/** The licence of every package that one of `files` comes from, and of every grammar among them. */
export function thirdPartyNotices(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const grammars = files.filter((file) => file.startsWith(GRAMMAR_COLLECTION));
  return [...[...folders].sort().map(noticeOf), ...grammars.sort().map(grammarNoticeOf)].join(`\n${'-'.repeat(80)}\n`);
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) as Record<
    string,
    string
  >;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

function grammarNoticeOf(file: string): string {
  return `${basename(file)}, built from ${readFileSync(`scripts/grammar-licenses/${basename(file, '.wasm')}.txt`, 'utf8')}`;
}
