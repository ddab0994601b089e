import { exitOnSignals } from '../daemon/running.ts';
import { terminalSafe } from './output.ts';

// The alternate screen, with no cursor and no wrapping: a line takes one row, however wide its characters are.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const HOME = '\x1b[H';
const CLEAR_LINE = '\x1b[2K';
const CLEAR_BELOW = '\x1b[J';

export interface LiveScreen {
  show(lines: string[]): void;
  close(): void;
}

/** Takes over the terminal, and draws it anew after a resize. Nothing where the output is no terminal. */
export function liveScreen(): LiveScreen | undefined {
  const { stdout } = process;
  if (!stdout.isTTY || process.env.TERM === 'dumb') return undefined;
  let current: string[] = [];
  const draw = (): void => {
    // A terminal that was never given a size reports 0.
    const [rows, columns] = [stdout.rows || 24, stdout.columns || 80];
    const fitting = current.length < rows ? current : [...current.slice(0, Math.max(0, rows - 2)), '…'];
    const lines = fitting.map((line) => [...terminalSafe(line)].slice(0, columns).join(''));
    stdout.write(`${HOME}${lines.map((line) => `${CLEAR_LINE}${line}\n`).join('')}${CLEAR_BELOW}`);
  };
  const close = (): void => {
    process.off('exit', close);
    stdout.off('resize', draw).write(LEAVE);
  };
  stdout.on('resize', draw).write(ENTER);
  process.on('exit', close);
  exitOnSignals();
  return {
    show(lines) {
      current = lines;
      draw();
    },
    close,
  };
}
