import type { Filter, Rewrite } from '../filter.ts';

const DIFF_LEGEND = /^\s*[-+] (Expected|Received) +[-+] \d+$/;

/** Of quoted source, the marked line stays. Without a mark, lines such as `1 | a` may be part of a message. */
const MARKED_LINE: Rewrite = [/^(?: +\d+ \|.*\n){0,3} +> +\d+ \| *(.*)\n(?: +\d* \|.*\n){0,5}/gm, '    > $1\n'];

export const JAVASCRIPT_TEST_FILTERS: readonly Filter[] = [
  {
    name: 'vitest',
    shape: 'test',
    commands: ['vitest'],
    unless: /^(watch|dev|list)\b|(^| )(--ui|-w)\b/,
    signature: /^ RUN {2}v\d|^ Test Files {2}\d/m,
    passed: /^ Test Files {2}\d+ passed/m,
    failed: /^ +(Test Files|Tests) +\d+ failed|^ +Errors +\d+ error/m,
    rewrite: [
      // The details repeat this list, unless the run was cut short.
      [/^ +(?:× .*(?:\n +→ .*)*|❯ .*\(\d+ tests?.*)\n/gm, '', /^ FAIL /m],
      [/^⎯+ (.+) ⎯+$/gm, '⎯ $1'],
      [/^(std(?:out|err) \| \S+ > ).* > /gm, '$1… > '],
      // The marked line of quoted source.
      [/^(?: +\d+\|.*\n){0,3} +\d+\| *(.*)\n +\| *\^+\n(?: +\d+\|.*\n){0,3}/gm, '> $1\n'],
      [/^ +(Test Files|Tests) +/gm, '$1 '],
    ],
    drop: [/^ +[✓↓] |^ RUN {2}v|^ +(Start at|Duration) |^[·-]{4,}$/],
    sections: [{ from: /^⎯ (Failed|Unhandled)/, until: /^Test Files /, drop: [/^⎯+\[\d+\/\d+\]⎯/] }],
  },
  {
    name: 'jest',
    shape: 'test',
    commands: ['jest'],
    unless: /--(listTests|showConfig)/,
    signature: /^Test Suites: |^(PASS|FAIL) \S+\.[jt]sx?\b/m,
    passed: /^Test Suites: (\d+ skipped, )?\d+ passed/m,
    failed: /^Test Suites: \d+ failed/m,
    rewrite: [
      [/^Summary of all failing tests\n[\s\S]*?(?=^Test Suites: )/m, '', /^ {2}● [\s\S]*^Summary of all failing/m],
      [/^ +✕ .*\n/gm, '', /^ {2}● /m],
      MARKED_LINE,
    ],
    drop: [/^Snapshots: +0 total|^Time: |^Ran all test suites/],
    sections: [
      { from: /^(PASS|FAIL) /, until: /^$|^\S|^ {2}console\./, drop: [/^PASS |^ +[^\s✕]/] },
      { from: /^ {2}● /, until: /^(PASS |FAIL |Test Suites: )/, drop: [DIFF_LEGEND] },
    ],
  },
  {
    name: 'mocha',
    shape: 'test',
    commands: ['mocha'],
    unless: /(^| )-w\b/,
    signature: /^ {2}\d+ passing \(/m,
    passed: /^ {2}\d+ passing \(/m,
    failed: /^ {2}\d+ failing$/m,
    // A suite's title says nothing once the tests under it are gone.
    rewrite: [[/^ {2,}(?!.*Error|\d+\) )[^\s✓✔].*\n(?=(?: {4,}[^\s✓✔].*\n){0,6} {4,}[✓✔] )/gm, '']],
    drop: [/^ {2,}[✓✔] /],
    sections: [{ from: /^ {2}\d+ failing$/ }],
  },
  {
    name: 'node --test',
    shape: 'test',
    commands: ['node|tsx --test'],
    signature: /^TAP version \d|^ℹ tests \d/m,
    passed: /^[#ℹ] fail 0$/m,
    failed: /^[#ℹ] (fail|cancelled) [1-9]/m,
    rewrite: [
      [/^( *)ok \d+ .*\n(?:\1 {2}---\n(?:\1 {2}\w+: .*\n)*\1 {2}\.\.\.\n)?/gm, ''],
      // The list at the end repeats each failure in full.
      [
        /^( *)✖ .* \([\d.]+ms\)\n(?:\1 {2}[^\s✔✖▶].*\n(?:(?:\1 {2}.*)?\n)*?(?= *[✔✖▶ℹ]))?(?=[\s\S]*^✖ failing tests:)/gm,
        '',
      ],
      [/^ {2,}(?=(?:not ok \d+|location:|error:) )/gm, ''],
    ],
    drop: [/^TAP version|^ *(# Subtest: |1\.\.\d+$|[✔▶﹣] )|^[#ℹ] (duration_ms|suites|(cancelled|skipped|todo) 0$)/],
    sections: [
      {
        from: /^not ok \d+ |^✖ failing tests:/,
        until: /^ *(# |1\.\.\d+$)/,
        drop: [
          /^ +(---|\.\.\.|stack: \|-)$|^ +(duration_ms|generatedMessage): |^ +(type|failureType|operator): '/,
          /^ +code: 'ERR_(TEST_FAILURE|ASSERTION)'|\bnode:[\w/]+:\d+:\d+\)?( \{)?$|\(<anonymous>\)$/,
        ],
      },
    ],
  },
  {
    name: 'playwright',
    shape: 'test',
    commands: ['playwright test'],
    unless: /--(ui|debug|list)\b/,
    signature: /^Running \d+ tests? using \d+ worker/m,
    passed: /^ {2}\d+ passed \(/m,
    failed: /^ {2}\d+ failed$/m,
    rewrite: [[/^ +✘ .*\n/gm, '', /^ {2}1\) /m], [/ ─+ *$/gm, ''], MARKED_LINE],
    drop: [/^ +[✓-] +\d+ |^Running \d+ tests? using|^\[\d+\/\d+\] |^[·°]{4,}$/],
    sections: [{ from: /^ {2}\d+\) /, drop: [DIFF_LEGEND] }],
  },
  {
    name: 'bun test',
    shape: 'test',
    commands: ['bun test'],
    signature: /^bun test v\d/m,
    passed: /^ 0 fail$/m,
    failed: /^ [1-9]\d* (fail|errors?)$/m,
    rewrite: [
      [/^(?: *\d+ \|.*\n){0,6} *\d+ \| *(.*)\n *\^$/gm, '> $1'],
      [/^\S+:\n(?:\((?:pass|skip)\) .*\n)+(?=\n)/gm, ''],
    ],
    drop: [/^\((pass|skip)\) |^bun test v|expect\(\) calls$/, DIFF_LEGEND],
  },
];
