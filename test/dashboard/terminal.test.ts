import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openLedger } from '../../src/ledger/ledger.ts';
import { Project } from '../support/project.ts';
import { stop } from '../support/servers.ts';
import { PATIENT } from './support.ts';

const HOSTILE = 'ls\x1b]0;title\x07\nnext';

// Makes the output pipe pass for a terminal, which a line on standard input resizes.
const TERMINAL = `
Object.assign(process.stdout, { isTTY: true, columns: 100, rows: 40 });
process.stdin.on('data', () => Object.assign(process.stdout, { columns: 30, rows: 6 }).emit('resize'));`;

function start(args: string[], { onTerminal = false } = {}) {
  const project = new Project({ 'terminal.mjs': TERMINAL });
  const record = (name: string) =>
    project.engine
      .service(openLedger)
      .append({ kind: 'shell', name, repo: 'shop', sent: 100, baseline: { tokens: 1100 }, tokenizer: 'o200k_base' });
  record('earlier');
  const env = onTerminal ? { NODE_OPTIONS: `--import=${pathToFileURL(project.path('terminal.mjs'))}` } : {};
  const child = project.start(args, { env });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  return {
    child,
    record,
    output: () => output,
    see: (text: string) => expect.poll(() => output, PATIENT).toContain(text),
  };
}

test('piped, watch prints one plain line for each event', async () => {
  const { record, output, see } = start(['watch']);
  await see('earlier');
  record(HOSTILE);
  await see('next');
  const lines = output().trimEnd().split('\n');
  expect(lines.map((line) => line.split(/ {2,}/).slice(1))).toEqual([
    ['earlier', 'shop', '100', '1,000'],
    ['ls\\x1b]0;title\\x07 next', 'shop', '100', '1,000'],
  ]);
});

test('piped, gain --live prints a line for each change', async () => {
  const { record, output, see } = start(['gain', '--live']);
  await see('saved=1000');
  record('git');
  await see('saved=2000');
  expect(output()).toMatch(/^(\S+ entries=\d baseline=\d+ sent=\d+ saved=\d+\n){2}$/);
});

test.each([[['watch']], [['gain', '--live']]])(
  'on a terminal, %s redraws, fits a resize and cleans up',
  async (args) => {
    const { child, record, output, see } = start(args, { onTerminal: true });
    const screen = () => output().split('\x1b[H').at(-1).replaceAll('\x1b[2K', '').split('\n').slice(0, -1);
    await see('earlier');
    record(HOSTILE);
    await see('2,000 tokens');
    expect(output()).not.toContain('\x07');
    expect(screen().filter((line) => line.includes('earlier'))).toHaveLength(1);
    child.stdin.write('\n');
    await expect.poll(() => Math.max(...screen().map(({ length }) => length)), PATIENT).toBe(30);
    expect(screen().length).toBeLessThan(6);
    await stop(child, 'SIGINT');
    expect(output().endsWith('\x1b[?25h\x1b[?1049l')).toBe(true);
  },
);
