import type { Filter } from '../filter.ts';
import { CODE_FRAME } from './common.ts';

/** Scripts that are known by their names to end. Others, such as `dev` and `start`, stream. */
const SCRIPT = 'test*|build*|lint*|check*|typecheck*|type-check*|types|compile*|verify|ci|e2e*|coverage';

const NPM_ADVICE = /^npm (notice|(error|ERR!) *$|(error|ERR!) A complete log)|^info Visit https:\/\/yarnpkg/;
const YARN_FRAME = /^yarn \w+ v\d|^Done in [\d.]+m?s/;

export const JAVASCRIPT_TOOL_FILTERS: readonly Filter[] = [
  {
    name: 'npm install',
    shape: 'install',
    commands: ['npm install|i|add|update', 'npm ci', 'npm uninstall|remove|rm'],
    rewrite: [[/^(npm warn deprecated \S+): .*/gim, '$1']],
    drop: [NPM_ADVICE, /looking for funding$|^ {2}run `npm fund`|^npm (http|timing) /],
  },
  {
    name: 'pnpm install',
    shape: 'install',
    commands: ['pnpm install|i|update', 'pnpm add', 'pnpm remove|rm'],
    rewrite: [[/^([-+] \S+ \S+) \(\S+ is available\)/gm, '$1']],
    drop: [/^Progress: resolved|^[-+]+$|^Lockfile is up to date|^Downloading \S+: /],
  },
  {
    name: 'yarn install',
    shape: 'install',
    commands: ['yarn install', 'yarn add', 'yarn remove'],
    drop: [NPM_ADVICE, /^yarn \w+ v\d|^\[\d\/\d\] |^➤ YN0000: [┌└]|^➤ YN0013: /],
    sections: [{ from: /^info All dependencies$/, until: /^(?![├└]─ )/, drop: [/^/] }],
  },
  {
    name: 'bun install',
    shape: 'install',
    commands: ['bun install|i', 'bun add', 'bun remove|rm'],
    rewrite: [[/^(\+ \S+) \(\S+ available\)/gm, '$1']],
    drop: [/^bun \w+ v\d|^Resolving dependencies$|^Resolved, downloaded/],
  },
  {
    name: 'dependency tree',
    shape: 'listing',
    commands: ['npm ls|list', 'pnpm ls|list'],
    rewrite: [[/(?<=^[│├└─┬ ]{0,80})[│├└ ][─ ]|(?<=^[│├└─ ]{1,80})[─┬] /gm, ' ']],
  },
  { name: 'npm outdated', shape: 'table', commands: ['npm outdated'] },
  {
    name: 'script',
    shape: 'build',
    commands: [
      'npm test|t',
      `npm run|run-script ${SCRIPT}`,
      `pnpm ${SCRIPT}`,
      `pnpm run ${SCRIPT}`,
      `yarn ${SCRIPT}`,
      `yarn run ${SCRIPT}`,
      `bun run ${SCRIPT}`,
    ],
    unless: /[:-](watch|dev|serve|ui|debug)\b|(^| )-w$/,
    delegates: true,
    failed: /^npm (error|ERR!) |ELIFECYCLE|^error Command failed|^error: script /m,
    drop: [NPM_ADVICE, YARN_FRAME, /^> (\S+@\S+ )?[\w:.-]+( \/\S+)?$/],
  },
  {
    name: 'tsc',
    shape: 'diagnostics',
    commands: ['tsc|tsgo|vue-tsc'],
    unless: /(^| )(-w|--showConfig|--listFiles\w*|--traceResolution|--explainFiles)\b/,
    signature: /\berror TS\d+: /,
    rewrite: [
      [/^(\S+:\d+:\d+) - (?=error TS)/gm, '$1: '],
      [/^ *\d+ .*\n *~+$/gm, ''],
    ],
    sections: [{ from: /^Errors {2}Files$/, until: /^(?! +\d+ {2}\S)/, drop: [/^/] }],
  },
  {
    name: 'eslint',
    shape: 'diagnostics',
    commands: ['eslint', 'stylelint'],
    unless: /--print-config|(^| )(-f|--format(ter)?)\b/,
    signature: /^[✖⚠] \d+ problems? \(/m,
    rewrite: [[/^ +(\d+:\d+) +(error|warning|✖|⚠) +(.*?)(?: {2,}(\S+))?$/gm, ' $1 $2 $3 $4']],
  },
  {
    name: 'biome',
    shape: 'diagnostics',
    commands: ['biome check|ci', 'biome lint'],
    signature: /^Checked \d+ files? in \d/m,
    rewrite: [[/^(\S.*?)(?: {2}FIXABLE)? +━+\n\s*([×!i✖⚠ℹ] .*)/gm, '$1 $2']],
    sections: [
      {
        from: /^\S.* [×!i✖⚠ℹ] /,
        until: /^\S/,
        drop: [/^ +(> )?[\d ]*│|^ +[iℹ] (Safe|Unsafe) fix: /],
      },
    ],
  },
  {
    name: 'oxlint',
    shape: 'diagnostics',
    commands: ['oxlint'],
    signature: /^Finished in \S+ on \d+ files? /m,
    rewrite: [[/^ {2}([!x×⚠] .*)\n +[,╭][-─]\[(\S+)\]$/gm, '$2: $1']],
    drop: [CODE_FRAME, /^ +[:·] |^ +[`╰][-─]+$|^Finished in /],
  },
  {
    name: 'prettier',
    shape: 'diagnostics',
    commands: ['prettier --check|-c|--write|-w'],
    drop: [/^Checking formatting|\(unchanged\)$/],
  },
  {
    name: 'vite build',
    shape: 'build',
    commands: ['vite build'],
    unless: /(^| )-w\b/,
    signature: /^vite v\S+ building/m,
    passed: /^✓ built in /m,
    failed: /^error during build:/m,
    drop: [
      /^(vite v\S+ building|transforming|rendering chunks|computing gzip size|✓ \d+ modules transformed)/,
      /^\s+at .*node_modules\/(vite|rolldown|rollup)\//,
      /^\S+ +[\d,.]+ kB( │ .*)?$/,
    ],
  },
  {
    name: 'webpack',
    shape: 'build',
    commands: ['webpack'],
    unless: /^(serve|watch|s|w)\b|(^| )-w\b/,
    signature: /^webpack [\d.]+ compiled/m,
    passed: /compiled (successfully|with \d+ warning)/,
    failed: /compiled with \d+ error/,
    drop: [/^ *((runtime|orphan|cacheable) modules|modules by path|\+ \d+ modules?)\b|\[(built|code generated)\]$/],
    sections: [{ from: /^resolve '.*' in '/, until: /^\S|^ @ /, drop: [/^/] }],
  },
];
