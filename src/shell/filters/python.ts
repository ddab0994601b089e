import type { Filter } from '../filter.ts';
import { CODE_FRAME, MARKED_SOURCE, PLACE_FIRST } from './common.ts';

/** Pytest's own, unlike the banners that a test prints. */
const PYTEST_BANNER = /^= (warnings summary|short test summary|slowest |tests coverage|[A-Z]+ =$|\d+ \w+.* in \d)/;

export const PYTHON_FILTERS: readonly Filter[] = [
  {
    name: 'pytest',
    shape: 'test',
    commands: ['pytest|py.test'],
    unless: /(^| )--(co|collect-only|fixtures|markers|pdb|trace|looponfail)\b/,
    signature: /^=+ test session starts =|^\d+ (passed|failed).* in [\d.]+s/m,
    passed: /^(=+ )?\d+ passed.* in \d/m,
    failed: /^(=+ )?(\d+ \w+, )*\d+ (failed|errors?)\b.* in \d/m,
    rewrite: [
      // Unless the summary names the failures, these lines may be the only sign of them.
      [/^(\S+ )?[.sxXF]+ *\[ *\d+%\]$|^\S+::.* FAILED +\[ *\d+%\]$/gm, '', /^FAILED \S+::/m],
      [/^(\S+ )?[.sxXFE]+ *\[ *\d+%\]$|^\S+::.* ERROR +\[ *\d+%\]$/gm, '', /^ERROR \S+::/m],
      // The source of a function, down to the line that failed.
      [/^ {4}(?:@|def |async def |class ).*\n(?:(?: {4}.*)?\n){0,500}?(?=> )/gm, ''],
      [/^(\S*(?:site-packages|lib\/python[\d.]+)\/\S+:\d+: in .*)(?:\n {4}.*)+/gm, '$1'],
      [/^\S*\/site-packages\/(?=\S+:\d+: )/gm, 'site-packages/'],
      [/^((?:FAILED|ERROR) \S+::\S+) - .*\.\.\.$/gm, '$1', /^E {3}/m],
      [/^(>) +|^(E) {3}(?: {4})?/gm, '$1$2 '],
      [/^([=_!-])\1{2,} (.+) \1+$/gm, '$1 $2 $1'],
    ],
    drop: [
      /^(= test session starts|platform \w+ --|(rootdir|configfile|testpaths|plugins|cachedir|asyncio):|\d+ workers \[)/,
      /^(collecting \.\.\. )?collected \d+ items?$|^(created: \d|scheduling tests via|bringing up nodes)/,
      /^(\S+ )?[.sxX]+ *\[ *\d+%\]$|^\S+\.py [.sxX]+$/,
      /^\S+::.* (PASSED|SKIPPED|XFAIL)( \(.*\))? *(\[ *\d+%\])?$|^\[gw\d+\] \[ *\d+%\] (PASSED|SKIPPED|XFAIL) /,
    ],
    sections: [
      {
        from: /^= (FAILURES|ERRORS) =$|^_ .* _$/,
        until: PYTEST_BANNER,
        drop: [/^(_ )+_?$|^E\s*$|^\w+ = <.*>$|^Hint: make sure your test modules|^E +Use -v to get/],
      },
      { from: /^- Captured .* -$/, until: PYTEST_BANNER },
      { from: /^= warnings summary/, until: PYTEST_BANNER, drop: [/^\S+::|^\S+: \d+ warnings?$|^-- Docs: /] },
    ],
  },
  {
    name: 'unittest',
    shape: 'test',
    commands: ['unittest', 'manage.py|django-admin test'],
    signature: /^Ran \d+ tests? in [\d.]+s$/m,
    passed: /^OK( \(|$)/m,
    failed: /^FAILED \(/m,
    drop: [
      / \.\.\. (ok|OK|skipped .*|expected failure)$|^[.sx]{2,}$/,
      /^((Creating|Destroying|Cloning) test database|System check identified no issues|Found \d+ test)/,
    ],
    sections: [{ from: /^(FAIL|ERROR): /, until: /^Ran \d+ tests? in/, drop: [/^Traceback \(most recent/] }],
  },
  {
    name: 'tox',
    shape: 'build',
    commands: ['tox|nox'],
    delegates: true,
    passed: /^ {2}congratulations :\)/m,
    failed: /^ {2}evaluation failed :\(/m,
    drop: [/^\S+: (install_\w+|_optional_hooks|get_requires_\w+|build_\w+)> /],
  },
  {
    name: 'mypy',
    shape: 'diagnostics',
    commands: ['mypy'],
    signature: /^(Found \d+ errors? in \d+ files? \(|Success: no issues found in)/m,
    rewrite: [MARKED_SOURCE],
    drop: [/: note: See https:\/\/mypy\./],
  },
  {
    name: 'pyright',
    shape: 'diagnostics',
    commands: ['pyright|basedpyright'],
    unless: /(^| )(-w|--outputjson)\b/,
    signature: /^\d+ errors?, \d+ warnings?, \d+ (informations?|notes?)/m,
    rewrite: [[/^ {2}(\S+:\d+:\d+) - /gm, '$1: ']],
    drop: [/^\S+\.pyi?$/],
  },
  {
    name: 'ruff',
    shape: 'diagnostics',
    commands: ['ruff check', 'ruff format'],
    unless: /(^| )(--diff|--show-\w+|-w|-)( |$)/,
    signature: /^[A-Z]+\d+ .*\n +--> \S+\.pyi?:|^\[\*\] \d+ fixable/m,
    rewrite: [PLACE_FIRST],
    sections: [
      { from: /^\S+:\d+:\d+: /, until: /^Found \d+ |^\d+ files? /, drop: [CODE_FRAME, /^help: |^ *\d* +[-+]( |$)/] },
    ],
  },
  { name: 'flake8', shape: 'diagnostics', commands: ['flake8'] },
  { name: 'pylint', shape: 'diagnostics', commands: ['pylint'], drop: [/^\*{5,} Module /] },
  {
    name: 'black',
    shape: 'diagnostics',
    commands: ['black'],
    unless: /(^| )(--diff|-c|--code|-)( |$)/,
    drop: [/^(All done|Oh no)! /],
  },
  {
    name: 'pip',
    shape: 'install',
    commands: ['pip install', 'pip uninstall'],
    signature: /^(Collecting \S|Requirement already satisfied: )/m,
    drop: [
      /^\s*(Collecting|Downloading|Using cached|Obtaining|Looking in|Stored in directory|Created wheel for) /,
      /^\s*(Installing collected packages|Attempting uninstall|Found existing installation): |^\s*Uninstalling \S+:$/,
      /^Requirement already satisfied: .* \(from (?!-r )|^\s*━+ |^\[notice\] /,
      /: (started|finished with status 'done')$/,
    ],
    rewrite: [
      [/^(Requirement already satisfied: \S+) in \S+/gm, '$1'],
      // The report of a failed build does not name the package.
      [/^(Collecting|Obtaining) (?=.*\n(?: {2}.*\n){0,20} {2}(?:error|ERROR): )/gm, '$1: '],
    ],
  },
  { name: 'pip list', shape: 'table', commands: ['pip list'], drop: [/^-+( -+)+$|^\[notice\] /] },
  {
    name: 'uv',
    shape: 'install',
    commands: ['uv sync', 'uv lock', 'uv add|remove', 'uv pip install|sync'],
    drop: [/^ *(Downloading|Downloaded|Building|Built|Prepared) /],
    rewrite: [[/(?<=^ ([-+]) \S+)\n \1(?= \S+$)/gm, '']],
  },
  {
    name: 'poetry',
    shape: 'install',
    commands: ['poetry install|add|update|lock'],
    drop: [/^ {2}[-•] Installing \S+ \(\S+\)$|^(Updating|Resolving) dependencies/],
  },
];
