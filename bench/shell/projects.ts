import type { ReportKind } from './reports.ts';

export interface Check {
  command: string;
  /** The same run, writing the program's machine-readable report to `$REPORT`. */
  report: [kind: ReportKind, command: string];
  /** How rtk runs it, if it has a filter for it. */
  rtk?: string;
}

/** Each is checked as it is, and again with a fault that the checks find. */
export interface RealProject {
  /** A folder name among the checkouts. */
  checkout: string;
  prepare: string;
  /** Run before each command, so that every one has the same work to do. */
  reset?: string;
  fault: [path: string, from: string, to: string];
  checks: Check[];
}

const PYTHON = 'python3 -m venv .venv && .venv/bin/pip install -q -e . pytest==8.4.2';
const NPM = 'npm install --ignore-scripts --no-audit --no-fund --legacy-peer-deps';

const pytest = (args: string): Check => ({
  command: `pytest ${args}`,
  report: ['junit', `pytest ${args} --junitxml="$REPORT"`],
  rtk: `pytest ${args}`,
});
const goTest = (args: string): Check => ({
  command: `go test ${args}`,
  report: ['go', `go test -json ${args} > "$REPORT"`],
  rtk: `go test ${args}`,
});
const vitest = (args: string): Check => ({
  command: `npx vitest run ${args}`,
  report: ['junit', `npx vitest run ${args.replace('--reporter=verbose', '')} --reporter=junit --outputFile="$REPORT"`],
  rtk: `vitest run ${args.replace('--reporter=verbose', '')}`,
});

const SERDE_TESTS = '-p serde_test_suite --test test_ser --test test_de_error --no-fail-fast';

export const PROJECTS: readonly RealProject[] = [
  {
    checkout: 'pallets+click@04ef3a6f473d',
    prepare: `${PYTHON} mypy ruff`,
    fault: ['src/click/types.py', 'return "UUID"', 'return uuid_name'],
    checks: [
      { command: 'mypy', report: ['mypy', 'mypy -O json > "$REPORT"'] },
      {
        command: 'ruff check --no-fix',
        report: ['ruff', 'ruff check --no-fix --output-format json > "$REPORT"'],
        rtk: 'ruff check --no-fix',
      },
    ],
  },
  {
    checkout: 'pallets+flask@258d68b6ff5e',
    prepare: `${PYTHON} asgiref python-dotenv`,
    fault: ['src/flask/config.py', 'if key.isupper():', 'if key.islower():'],
    checks: [pytest('tests'), pytest('-v tests')],
  },
  {
    checkout: 'spf13+cobra@61968e893eee',
    prepare: 'go mod download',
    fault: ['args.go', 'if len(args) < n {', 'if len(args) <= n {'],
    checks: [goTest('-count=1 ./...'), goTest('-count=1 -v ./...')],
  },
  {
    checkout: 'honojs+hono@16eb88269ffb',
    prepare: `rm -r runtime-tests && npm pkg delete devDependencies && ${NPM} vitest@3`,
    fault: ['src/utils/url.ts', "const paths = path.split('/')", "const paths = path.split('/', 4)"],
    checks: [
      vitest('--project main --coverage.enabled=false src/router'),
      vitest('--project main --coverage.enabled=false --reporter=verbose src/router'),
    ],
  },
  {
    checkout: 'fastify+fastify@3983cce81247',
    prepare: NPM,
    fault: ['lib/hooks.js', "if (typeof hook !== 'string')", 'if (typeof hook == "number")'],
    checks: [
      {
        command:
          'node --test test/internals/hooks.test.js test/internals/errors.test.js test/internals/hook-runner.test.js',
        report: [
          'junit',
          'node --test --test-reporter=junit test/internals/hooks.test.js test/internals/errors.test.js test/internals/hook-runner.test.js > "$REPORT"',
        ],
      },
      { command: 'npx eslint lib', report: ['eslint', 'npx eslint -f json lib > "$REPORT"'], rtk: 'lint eslint lib' },
    ],
  },
  {
    checkout: 'serde-rs+serde@fa7da4a93567',
    prepare: `cargo test ${SERDE_TESTS} --no-run`,
    fault: ['serde_core/src/de/mod.rs', '"unit value"', '"unit"'],
    checks: [
      {
        command: `cargo test ${SERDE_TESTS}`,
        report: [
          'libtest',
          `cargo test ${SERDE_TESTS} --config 'env.RUSTC_BOOTSTRAP="1"' -- -Zunstable-options --format json > "$REPORT"`,
        ],
        rtk: `cargo test ${SERDE_TESTS}`,
      },
    ],
  },
  {
    checkout: 'libuv+libuv@40178b916e59',
    prepare: 'cmake -B build -DBUILD_TESTING=OFF -DLIBUV_BUILD_SHARED=OFF',
    reset: 'cmake --build build --target clean',
    fault: ['src/unix/udp.c', 'uv__handle_stop(handle);', 'uv__handle_stop(handel);'],
    checks: [
      {
        command: 'cmake --build build',
        report: [
          'gcc',
          'gcc -fsyntax-only -D_GNU_SOURCE -Iinclude -Isrc -fdiagnostics-format=json src/unix/udp.c 2> "$REPORT"',
        ],
      },
    ],
  },
  {
    checkout: 'google+gson@9835b6f90192',
    prepare: 'mvn -q test -pl gson',
    fault: ['gson/src/main/java/com/google/gson/JsonArray.java', 'return elements.isEmpty();', 'return false;'],
    checks: [
      {
        command: 'mvn test -pl gson',
        report: ['junit', 'cat gson/target/surefire-reports/TEST-*.xml > "$REPORT"'],
      },
    ],
  },
];
