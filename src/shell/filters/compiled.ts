import type { Filter, Rewrite } from '../filter.ts';
import { CODE_FRAME, LABELS_ONLY, MARKED_SOURCE, PLACE_FIRST } from './common.ts';

const CARGO_PROGRESS =
  /^ +(Compiling|Checking|Documenting|Downloading|Downloaded|Blocking|Fresh) |^ +Updating .* index$/;
const RUSTC_NOISE = [
  CARGO_PROGRESS,
  CODE_FRAME,
  /^\.\.\.( |$)|^ += note: `#\[(warn|deny)\(|^ += help: for further information visit/,
  /^(For more information about (this|an) error|Some errors have detailed explanations|warning: build failed, waiting)/,
];

/** The code that rustc suggests is quoted like source, but is worth keeping. */
const SUGGESTION: Rewrite = [/^(help: .*)\n +\|\n *\d+ [|+~] +(.*)/gm, '  $1: $2'];

/** A label away from the error's own line, such as "value moved here", is a location too. */
const SECOND_PLACE: Rewrite = [/^ *(\d+) \|.*\n +\|[ |_-]*- (?=[^\s|^-])/gm, '  line $1: '];
const RUSTC_REWRITES = [PLACE_FIRST, SUGGESTION, SECOND_PLACE, LABELS_ONLY];

const CARGO_TEST_PROGRESS = /^test .* \.\.\. (ok|ignored.*)$|^running \d+ tests?$|^[.i]+( \d+\/\d+)?$/;

const COMPILER_LINE =
  /^(\S*\/)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+|ar|ranlib)(-\d+)? +(-|\w+ \S+\.a\b)(?!.*\b(error|warning):)/;

export const COMPILED_FILTERS: readonly Filter[] = [
  {
    name: 'cargo test',
    shape: 'test',
    commands: ['cargo test|t'],
    unless: /--list\b/,
    signature: /^running \d+ tests?$/m,
    passed: /^test result: ok\./m,
    failed: /^test result: FAILED|^error(\[\w+\])?: /m,
    rewrite: [
      ...RUSTC_REWRITES,
      [/^ +\d+: .*\n +at \/rustc\/.*\n/gm, ''],
      [/^(test result: .*); \d+ measured; (\d+ filtered out).*/gm, '$1; $2'],
      [/^---- (.+) stdout ----\n+thread '\1'(?: \(\d+\))? panicked/gm, '$1 panicked'],
      // A test program that is killed never lists its failures.
      [/^test .* \.\.\. FAILED\n/gm, '', /^(?![\s\S]*process didn't exit successfully)[\s\S]*\nfailures:\n/],
    ],
    drop: [...RUSTC_NOISE, CARGO_TEST_PROGRESS, /^ +(Finished|Running|Doc-tests) /],
    sections: [
      { from: /^running \d+ tests?$/, until: /^test result: |^ +(Running|Doc-tests) /, drop: [CARGO_TEST_PROGRESS] },
      { from: /^failures:$/, until: /^test result: /, drop: [/^note: .*run with `RUST_BACKTRACE|^failures:$/] },
    ],
    tally: /^test result: ok\./,
  },
  {
    name: 'cargo',
    shape: 'build',
    commands: ['cargo build|b', 'cargo check|c', 'cargo clippy', 'cargo doc'],
    signature: /^ +(Compiling|Checking) \S+ v\d/m,
    rewrite: RUSTC_REWRITES,
    drop: RUSTC_NOISE,
  },
  {
    name: 'cargo add',
    shape: 'install',
    commands: ['cargo add', 'cargo update', 'cargo fetch'],
    drop: [CARGO_PROGRESS],
  },
  {
    name: 'go test',
    shape: 'test',
    commands: ['go test'],
    unless: /(^| )-(list|fuzz)\b/,
    signature: /^(ok {2}|FAIL)\t\S+\t|^=== RUN /m,
    passed: /^ok {2}\t/m,
    failed: /^FAIL\b/m,
    rewrite: [
      // Such a line stays where it tells which test printed what follows.
      [/^=== (?:RUN|PAUSE|CONT|NAME) .*\n(?==== | *--- )/gm, ''],
      [/^(?:testing\.|runtime\.|panic\(|created by testing\.).*\n\t\S+\/src\/(?:testing|runtime)\/.*\n/gm, ''],
      [/^(\t\S+\.go:\d+) \+0x\w+$/gm, '$1'],
      [/^( *--- (?:FAIL|SKIP): .*) \([\d.]+s\)$/gm, '$1'],
    ],
    // Go's verdict counts no skips, so their lines stay.
    drop: [/^ *--- PASS: |^PASS$|\t\[no test files\]$|^go: downloading /],
    count: /^ok {2}\t\S+\t\S+$/,
  },
  {
    name: 'go build',
    shape: 'build',
    commands: ['go build|install', 'go vet'],
    drop: [/^go: downloading |^# \[?\S+$/],
  },
  {
    name: 'go mod',
    shape: 'install',
    commands: ['go mod tidy|download', 'go get'],
    drop: [/^go: (downloading|finding) /],
  },
  { name: 'golangci-lint', shape: 'diagnostics', commands: ['golangci-lint run'], rewrite: [MARKED_SOURCE] },
  {
    name: 'gcc',
    shape: 'diagnostics',
    commands: ['gcc|cc', 'g++|c++', 'clang|clang++'],
    unless: /(^| )(-E|-MM?|-v|-###|-o ?-|-dump\w+|--?print\S*)( |$)/,
    signature: /^\S+\.(c|cc|cpp|cxx|h|hpp):\d+:\d+: (fatal error|error|warning): /m,
    rewrite: [[/^ +\d+ \|.*\n(?: +\|.*\n)*/gm, ''], MARKED_SOURCE],
    drop: [/^\S+: (In (member )?function .*|At top level):$|: note: each undeclared identifier is reported only once/],
  },
  {
    name: 'cmake --build',
    shape: 'build',
    commands: ['cmake --build', 'ninja'],
    unless: /(^| )-t (?!\w+$)/,
    delegates: true,
    signature: /^\[( *\d+%|\d+\/\d+)\] (Building|Linking|Built) /m,
    drop: [
      /^\[( *\d+%|\d+\/\d+)\] (Building|Generating|Linking) |^(Scanning|Consolidate compiler generated) dependencies/,
    ],
    keep: [/^\[(\d+)\/\1\] /],
    count: /^\[ *\d+%\] Built target /,
  },
  {
    name: 'cmake',
    shape: 'build',
    commands: ['cmake'],
    unless: /(^| )-[EPL]/,
    drop: [/^-- (Detecting|Check for working|Looking for|Performing Test|Check size of) (?!.*broken)/],
  },
  {
    name: 'ctest',
    shape: 'test',
    commands: ['ctest'],
    unless: /(^| )(-N|--show-only)/,
    signature: /^\d+% tests passed/m,
    passed: /^100% tests passed/m,
    failed: /^The following tests FAILED/m,
    drop: [
      /^ +Start +\d+: |^ *\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec$|^(Test project|Total Test time|Internal ctest)/,
    ],
  },
  {
    name: 'make',
    shape: 'build',
    commands: ['make|gmake'],
    unless: /(^| )(-n|-p|\S*\b(run|serve|server|start|dev|watch|up|logs|shell|help)\b\S*)( |$)/,
    delegates: true,
    signature: new RegExp(`${COMPILER_LINE.source}|^g?make\\[\\d+\\]: Entering`, 'm'),
    failed: /^g?make(\[\d+\])?: \*\*\* (?!.*\(ignored\))/m,
    // Elsewhere, such a line tells which folder the paths after it are in.
    rewrite: [[/^g?make(?:\[\d+\])?: Leaving directory .*\n(?=g?make(?:\[\d+\])?: |(?![\s\S]))/gm, '']],
    drop: [COMPILER_LINE, /^g?make\[\d+\]: Nothing to be done|^ {2}(CC|CXX|CCLD|CXXLD|AR) +\S+$/],
  },
  {
    name: 'shellcheck',
    shape: 'diagnostics',
    commands: ['shellcheck'],
    rewrite: [
      [/^In (\S+) line (\d+):\n.*\n *\^[-^]* (?=SC)/gm, '$1:$2: '],
      [/^ *\^[-^]* (?=SC)/gm, '  '],
    ],
    drop: [/^For more information:$|^ {2}https:\/\/www\.shellcheck\.net/],
  },
];
