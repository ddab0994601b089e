import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { countBy } from '../../src/support/collections.ts';
import { decodeText } from '../../src/support/text.ts';
import type { ToolCall } from './episode.ts';

const SOURCE = /\.(py|[cm]?[jt]sx?|java|cs|go|rs|rb|php|kt|swift|scala|c|cc|cpp)$/;
const NOT_PRODUCT = [
  '{test,tests,docs,doc,examples,benchmarks,*.Tests,*.Benchmarks,runtime-tests}/',
  '{test_*,*_test.*,*.test.*,*.spec.*}',
];
const EXCLUSIONS = NOT_PRODUCT.flatMap((glob) => ['-g', `!${glob}`]);
const MOST_COLUMNS = 200;
/** A model says in few characters what the script spells out. */
const BILLED_PATTERN_LENGTH = 60;
export const MOST_GREP_LINES = 60;

/** A repository, and the search and read tools that a host has of its own. */
export class Checkout {
  private readonly texts = new Map<string, string[]>();
  private listed?: string[];

  constructor(readonly folder: string) {}

  /** The files of its main language, without tests, examples and docs: what an agent points ripgrep at. */
  get sources(): string[] {
    if (!this.listed) {
      const files = this.ripgrep(['--files', ...EXCLUSIONS]).filter((path) => SOURCE.test(path));
      const [extension] = Object.keys(countBy(files, extname));
      this.listed = files.filter((path) => extname(path) === extension);
    }
    return this.listed;
  }

  lines(path: string): string[] {
    const lines = this.texts.get(path) ?? decodeText(readFileSync(join(this.folder, path))).split(/\r?\n/);
    this.texts.set(path, lines);
    return lines;
  }

  /** Prints each path once, above its matches, which is ripgrep's shortest form. */
  grep(pattern: string, path?: string): ToolCall {
    return {
      tool: 'Grep',
      args: { pattern: pattern.slice(0, BILLED_PATTERN_LENGTH), path, '-i': true },
      run: async () => {
        const options = ['--heading', '-Hni', `-M${MOST_COLUMNS}`, '--trim', '-e', pattern];
        const rows = this.ripgrep([
          ...options,
          ...(path ? [path] : ['-g', `*${extname(this.sources[0])}`, ...EXCLUSIONS]),
        ]).filter(Boolean);
        const found = numberedRows(rows, /^(\d+):/, (row) => row).slice(0, MOST_GREP_LINES);
        const last = found.at(-1)?.row ?? -1;
        const lines = found.map(({ path, line }) => ({ path, line, text: this.lines(path)[line - 1] }));
        return { text: rows.slice(0, last + 1).join('\n') || 'No matches found', lines };
      },
    };
  }

  read(path: string, first: number, last: number): ToolCall {
    return {
      tool: 'Read',
      args: { file_path: path, offset: first, limit: last - first + 1 },
      run: async () => {
        const texts = this.lines(path).slice(first - 1, last);
        const lines = texts.map((text, at) => ({ path, line: first + at, text }));
        return { text: lines.map(({ line, text }) => `${line}\t${text}`).join('\n'), lines };
      },
    };
  }

  private ripgrep(args: string[]): string[] {
    const { stdout, stderr, status, error } = spawnSync('rg', ['--no-config', '--sort=path', ...args], {
      cwd: this.folder,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    if (error || status === 2) throw error ?? new Error(stderr);
    return stdout.split(/\r?\n/);
  }
}

/** The numbered rows of a reply, each with the path of the last heading above it. */
export function numberedRows(
  rows: string[],
  number: RegExp,
  pathIn: (row: string) => string | undefined,
): { path: string; line: number; text: string; row: number }[] {
  let path = '';
  return rows.flatMap((text, row) => {
    const match = number.exec(text);
    if (match) return { path, line: Number(match[1]), text: text.slice(match[0].length), row };
    path = pathIn(text) ?? path;
    return [];
  });
}
