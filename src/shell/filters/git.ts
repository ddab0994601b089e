import type { Filter, Rewrite } from '../filter.ts';
import { SQUEEZE_SPACES } from './common.ts';

const TRANSFER_PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Updating files|Delta compression|Total \d)|^remote:\s*$/;

/** ` src/a.ts | 12 ++--` loses its bar, which only restates the number. */
const STAT_BARS: Rewrite = [/^ (\S.*?) +\| +(\d+) [-+]*$/gm, ' $1 $2'];

export const GIT_FILTERS: readonly Filter[] = [
  {
    name: 'git status',
    shape: 'install',
    commands: ['git status'],
    unless: /(^| )(-[a-z]*[svz][a-z]*|--short|--verbose)( |$)/,
    // Hints that tell how to go on with a merge or a rebase stay.
    drop: [/^ {2}\(use "git (add|restore|rm|push|pull|checkout|reset)\b|^no(thing| changes) added to commit/],
    rewrite: [[/^\t([a-z ]+): +/gm, ' $1: ']],
  },
  {
    name: 'git log',
    shape: 'listing',
    commands: ['git log'],
    unless:
      /(^| )(-\d*[puzLUWc]|--(patch|unified|cc\b|word-diff|color-words|format|pretty|oneline|graph|date|raw|numstat|show-signature))/,
    rewrite: [
      [
        /^commit ([\da-f]{10})[\da-f]{30,54}(.*)\n(?:(Merge: .*)\n)?Author: (.*) <.*>\nDate: +\w+ (\w+ \d+) (\d+:\d+):\d+ (\d+) \S+\n\n {4}/gm,
        '$1$2 $5 $7 $6 $4: $3\t',
      ],
      [/^([\da-f]{10}.*: )\t/gm, '$1'],
      STAT_BARS,
      [/^ (\d+ files?) changed(?:, (\d+) insertions?\((\+)\))?(?:, (\d+) deletions?\((-)\))?$/gm, ' $1 $3$2$5$4'],
    ],
  },
  {
    name: 'git diff',
    shape: 'diff',
    commands: ['git diff', 'gh pr diff'],
    // A lock file that is asked for by name is no noise.
    unless:
      /(^| )(-U|-W|-z|--(unified|function-context|binary|word-diff|color-words|patch|no-prefix|name-|\w*stat))|[.-]lock\b|go\.sum/,
  },
  {
    name: 'git transfer',
    shape: 'install',
    commands: ['git push', 'git pull', 'git fetch', 'git clone'],
    mayOpenEditor: true,
    rewrite: [STAT_BARS, SQUEEZE_SPACES],
    drop: [TRANSFER_PROGRESS, /^ create mode 100644 /],
  },
  {
    name: 'git change',
    shape: 'install',
    commands: ['git add', 'git commit', 'git merge', 'git rebase', 'git switch|checkout', 'git stash'],
    mayOpenEditor: true,
    unless: /^(\S+ )?(show|list)\b|(^| )(-[pie]|--(patch|edit|amend$))( |$)|^commit( -a)?$/,
    rewrite: [STAT_BARS],
    drop: [/^ create mode 100644 |^Rebasing \(\d+\/\d+\)|^Auto-merging |^ {2}\(use "git (add|restore)\b/],
  },
  {
    name: 'git branch',
    shape: 'listing',
    commands: ['git branch'],
    unless: /--format/,
    heading: /^ {2}remotes\/[^/]+\//,
  },
  {
    name: 'gh list',
    shape: 'table',
    commands: ['gh pr list', 'gh issue list', 'gh run list'],
    rewrite: [[/(\t\d{4}-\d\d-\d\d)T[\d:]+Z/g, '$1']],
  },
  {
    name: 'gh checks',
    shape: 'install',
    commands: ['gh pr checks'],
    rewrite: [[/^(.*\t(?:pass|skipping))\t.*/gm, '$1']],
  },
  {
    name: 'gh log',
    shape: 'log',
    commands: ['gh run view --log|--log-failed'],
    rewrite: [[/^(.*\t.*\t)\ufeff?\d{4}-\S+Z ?/gm, '$1']],
    drop: [/\t(##\[endgroup\])?$/],
    heading: /^[^\t]*\t[^\t]*\t/,
  },
];
