import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FILTERS } from '../shell/filters/index.ts';
import { PithError } from '../support/error.ts';
import type { Place } from './client.ts';
import { blockEdit, type Edit } from './edits.ts';
import { pithCommand, posixLine } from './launch.ts';

/** Each shell's way to find a program on the PATH, past aliases and functions. */
const FIND_PROGRAM = { bash: 'type -P', zsh: 'whence -p' };

export type Shell = keyof typeof FIND_PROGRAM;
export const SHELLS = Object.keys(FIND_PROGRAM) as Shell[];

export function loginShell(env: NodeJS.ProcessEnv): Shell {
  const name = basename(env.SHELL ?? 'bash', '.exe') as Shell;
  if (SHELLS.includes(name)) return name;
  throw new PithError('invalid_argument', `Your shell is ${name}. Name one that Pith knows: pith setup bash, or zsh.`);
}

/** Puts a function before each program that has a filter. It steps aside for any pipe, redirection or substitution. */
export function shellEdit(shell: Shell, { home, env, platform }: Place): Edit {
  const programs = FILTERS.flatMap(({ commands }) => commands.flatMap((command) => command.split(' ')[0].split('|')));
  const [node, script] = pithCommand().map((path) => posixLine([path]));
  const lines = [
    `function pith_wrap { if [ -x ${node} ] && [ -f ${script} ]; then ${node} ${script} -c "$(printf '%q ' "$@")"; else command "$@"; fi; }`,
    `case $- in *i*) for pith_program in ${[...new Set(programs)].filter((name) => /^[\w+-]+$/.test(name)).join(' ')}; do`,
    `  ${FIND_PROGRAM[shell]} "$pith_program" >/dev/null && ! typeset -f "$pith_program" >/dev/null &&`,
    `    eval "function $pith_program { if [ -t 0 ] && [ -t 1 ] && [ -t 2 ]; then pith_wrap $pith_program \\"\\$@\\"; else command $pith_program \\"\\$@\\"; fi; }"`,
    'done; unset pith_program ;; esac',
  ];
  // Terminals on macOS start bash as a login shell.
  const profile = join(home, '.bash_profile');
  const bashFile = platform === 'darwin' && existsSync(profile) ? profile : join(home, '.bashrc');
  return blockEdit(shell === 'zsh' ? join(env.ZDOTDIR || home, '.zshrc') : bashFile, 'shell', {
    comment: (words) => `# ${words}`,
    lines,
    isOwnLine: (line) => /\bpith_(wrap|program)\b/.test(line),
    launch: /^function pith_wrap .*?; then (.*) -c "/m,
  });
}
