import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FILTERS } from '../../src/shell/filters/index.ts';
import { recognise } from '../../src/shell/recognise.ts';
import { plainText, shorten } from '../../src/shell/shorten.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { FIXTURES, fixture } from './fixtures.ts';

const shown = (run) => shorten(run)?.text ?? run.output;
const filterOf = (command: string) =>
  recognise(command)
    .map(({ filter }) => filter.name)
    .join(' + ');

describe('fixtures', () => {
  test('there are at least 95 patterns, each with a passing and a failing run', () => {
    const patterns = FILTERS.flatMap(({ commands }) => commands);
    const covered = new Set(
      FIXTURES.flatMap(({ command, exitCode }) =>
        recognise(command).map(({ pattern }) => `${pattern}: ${exitCode === 0}`),
      ),
    );
    expect(patterns.length).toBeGreaterThanOrEqual(95);
    expect(
      patterns.flatMap((pattern) => [`${pattern}: true`, `${pattern}: false`]).filter((run) => !covered.has(run)),
    ).toEqual([]);
    expect(FIXTURES.filter(({ source }) => !/^(captured|reconstructed)$/.test(source))).toEqual([]);
  });

  test.each(FIXTURES)('$name keeps its facts and never grows', async (run) => {
    const countTokens = await tokenCounter();
    // A hook or the proxy may know neither the status nor the folder.
    for (const text of [shown(run), shown({ command: run.command, output: run.output })]) {
      for (const fact of run.keeps) expect(text).toContain(fact);
      expect(countTokens(text)).toBeLessThanOrEqual(countTokens(run.output));
    }
  });

  test.each([
    ['python/pytest-verbose.pass', '18 passed'],
    ['javascript/vitest-verbose.pass', '18 passed'],
    ['javascript/jest-verbose.pass', '18 passed'],
    ['javascript/mocha-m.pass', '18 passing'],
    ['javascript/node-test-n.pass', 'pass 18'],
    ['javascript/playwright-test.pass', '18 passed'],
    ['javascript/bun-test.pass', '18 pass'],
    ['javascript/npm-test.pass', '18 passed'],
    ['rust/cargo-test.pass', 'ok. 8 passed'],
    ['go/go-test-v.pass', 'ok  \texample.com/app/tax'],
    ['jvm/mvn-test.pass', 'Tests run: 3, Failures: 0'],
    ['jvm/gradle-build.pass', 'BUILD SUCCESSFUL'],
    ['native/ctest.pass', '100% tests passed'],
  ])('%s comes down to its verdict', (name, verdict) => {
    const text = shown(fixture(name));
    expect(text).toContain(verdict);
    expect(text.trimEnd().split('\n').length).toBeLessThanOrEqual(4);
  });

  test('Windows line ends give the same lines', () => {
    const run = fixture('python/pytest.fail');
    const body = (output: string) => shorten({ ...run, output })?.text.replace(/sh:\d+/, '');
    expect(body(run.output.replaceAll('\n', '\r\n'))).toBe(body(run.output));
  });

  test('a line that no filter knows survives wherever it is put', () => {
    const runs = FIXTURES.filter(({ command }) => !/^(git|gh pr) diff|logs/.test(command));
    fc.assert(
      fc.property(fc.constantFrom(...runs), fc.nat(), (run, place) => {
        const lines = run.output.split('\n');
        // The line above such marks is quoted source, whatever it says.
        fc.pre(!/^[\s|~]*[\^~]/.test(plainText(lines[place % lines.length])));
        lines.splice(place % lines.length, 0, 'Unheard-of trouble in the flux capacitor');
        expect(shown({ ...run, output: lines.join('\n') })).toContain('Unheard-of trouble in the flux capacitor');
      }),
      { seed: 7, numRuns: 1500 },
    );
  });
});

describe('a failure is never summarised as a success', () => {
  test.each([
    'python/pytest-collection-error.fail',
    'javascript/vitest-import-error.fail',
    'javascript/jest-import-error.fail',
  ])('%s shows the error and the status', (name) =>
    expect(shorten(fixture(name))?.text).toMatch(/absent[\s\S]*\[exit 1; \d+ lines cut: pith expand sh:\d+\]\n$/),
  );

  test('where the verdict and the status disagree, nothing is cut', () => {
    expect(shorten({ ...fixture('python/pytest-verbose.pass'), exitCode: 1 })).toBeUndefined();
    expect(shorten({ ...fixture('python/pytest-verbose.fail'), exitCode: 0 })).toBeUndefined();
    expect(shorten({ ...fixture('javascript/npm-test.pass'), exitCode: 1 })).toBeUndefined();
  });

  test('a message that looks like progress stays', () => {
    const run = fixture('javascript/jest-verbose.fail');
    const message = 'coupon store is closed\n    ✓ connected\n    | a | b |';
    expect(shown({ ...run, output: run.output.replace(/coupon store is closed$/m, message) })).toContain(message);
  });

  test.each([
    ['javascript/jest-table-in-message', /^ +1 \| apple\n +2 \| pear$/m],
    ['javascript/vitest-table-in-message', /^1 \| apple\n2 \| pear$/m],
    ['javascript/bun-table-in-message', /^1 \| apple\n2 \| pear$/m],
    ['python/pytest-prints', /^state = <closed>\n.*\na\.py \.\.\.$/m],
    ['rust/cargo-build-moved-value', /line 3: value moved here/],
  ])('%s keeps what looks like quoted source or progress', (name, kept) =>
    expect(shorten(fixture(`${name}.fail`))?.text).toMatch(kept),
  );

  test('an interrupted run keeps the failures so far', () => {
    const passing = 'tests/test_a.py ........ [ 10%]\n'.repeat(20);
    const output = `${passing}tests/test_b.py ..F. [ 20%]\n${passing}`;
    expect(shorten({ command: 'pytest', output, isPartial: true })?.text).toContain('test_b.py ..F.');
  });

  test.each([124, 3, 0, undefined])('a run that ends before its verdict, with status %s, says where', (exitCode) => {
    const output = `${'tests/test_a.py ........ [ 10%]\n'.repeat(20)}tests/test_hang.py .`;
    expect(shorten({ command: 'pytest', output, exitCode })?.text).toMatch(/^tests\/test_hang.py \.\n\[/);
  });

  test("make's built-in compile lines go, and the linker's error stays", () => {
    const compiles = Array.from({ length: 9 }, (_, n) => `cc    -c -o f${n}.o f${n}.c\n`).join('');
    const error = "m.c:(.text+0x5): undefined reference to `g'\nmake: *** [Makefile:2: all] Error 1\n";
    expect(shown({ command: 'make', output: compiles + error, exitCode: 2 }).startsWith(error)).toBe(true);
  });

  test('a killed build says what it was at', () => {
    const output = `${'   Compiling small v1.0.0\n'.repeat(20)}   Compiling huge v2.0.0\n`;
    expect(shorten({ command: 'cargo build', output, exitCode: 137 })?.text).toContain('Compiling huge');
  });

  test('pip names the package that would not build', () => {
    const collect = (name: string) => `Collecting ${name}\n  Downloading ${name}-1.0.tar.gz (421 kB)\n`;
    const error = '  Preparing metadata (setup.py): started\n  error: subprocess-exited-with-error\n';
    const output = `${collect('attrs').repeat(9)}${collect('psycopg2')}${error}`;
    expect(shorten({ command: 'pip install -r r.txt', output, exitCode: 1 })?.text).toMatch(/^Collecting: psycopg2\n/);
  });

  test.each([
    ['{"level":30,"msg":"done"}', '{"level":50,"msg":"done"}'],
    ['{"path":"/pay","statusCode":200}', '{"path":"/pay","statusCode":503}'],
    ['path=/pay status=200 ms=3', 'path=/pay status=500 ms=3'],
    ['GET /pay 200', 'GET /pay 502'],
    ['worker exited with code 0', 'worker exited with code 137'],
  ])('among log lines like %s, %s stays', (usual, trouble) => {
    const run = `${usual}\n`.repeat(20);
    expect(shorten({ command: 'docker logs web', output: `${run}${trouble}\n${run}` })?.text).toContain(trouble);
  });

  test('an interrupted run shows how far it got', () => {
    const output = fixture('go/go-test-v.pass').output.replace(/(=== RUN {3}TestMerges\n)[\s\S]*/, '$1');
    expect(shown({ command: 'go test -v', output, isPartial: true })).toMatch(/^=== RUN {3}TestMerges\n\[/);
  });
});

describe('meaning is not dropped or spliced', () => {
  const context = ' an unchanged line of some length\n'.repeat(8);
  const diffOf = (path: string, added: string) =>
    `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1,17 +1,17 @@\n${context}-old\n+${added}\n${context}`;

  test.each([
    ['a.js', 'see /srv/app/a.js:12'],
    ['a.js', 'old\r'],
    ['a.js', 'x\ry'],
    ['bin/lock', 'new'],
  ])('a diff of %s quotes %j exactly', (path, added) =>
    expect(shorten({ command: 'git diff', output: diffOf(path, added), cwd: '/srv/app' })?.text).toContain(
      `-old\n+${added}\n an unchanged line of some length\n[`,
    ),
  );

  test('a diff is the same with diff.suppressBlankEmpty', () => {
    const context = ' an unchanged line of some length\n'.repeat(8);
    const output = `diff --git a/a b/a\n@@ -1,20 +1,20 @@\n-a\n+b\n \n${context} \n-c\n+d\n${context}`;
    const body = (diff: string) => shown({ command: 'git diff', output: diff }).replace(/sh:\d+/, '');
    expect(body(output)).toContain('@@ -11 +11 @@\n \n-c');
    expect(body(output.replaceAll('\n \n', '\n\n'))).toBe(body(output));
  });

  test('a lock file is counted, unless it is asked for', () => {
    const output = diffOf('package-lock.json', 'new');
    expect(shown({ command: 'git diff', output })).toContain('2 changed lines of a lock file');
    expect(shown({ command: 'git diff package-lock.json', output })).toBe(output);
  });

  test('grep quotes a path in a matching line exactly', () => {
    const output = 'some/long/folder/notes.txt:1:at /srv/app/a.js:1\n'.repeat(20);
    expect(shorten({ command: 'grep -rn a.js .', output, cwd: '/srv/app' })?.text).toContain('at /srv/app/a.js:1');
  });

  test("a build's log stays in its order", () => {
    const log = '12:00:01 retry\n12:00:02 gave up\n12:00:03 retry\n12:00:04 gave up\n';
    const output = `${'[INFO] Running com.example.CartTest\n'.repeat(20)}${log}`;
    expect(shorten({ command: 'mvn test', output })?.text).toContain(log);
  });

  test('beside a linter, each failing test keeps its own traceback', () => {
    const failure = (name: string) =>
      `___ ${name} ___\ncart.py:3: in total\n    tax()\ncart.py:9: in tax\nE   KeyError\n`;
    const output = `${'a.py .... [ 10%]\n'.repeat(20)}=== FAILURES ===\n${failure('test_a')}${failure('test_b')}`;
    expect(shorten({ command: 'mypy . && pytest', output })?.text).toMatch(/_ test_b _\ncart.py:3: in total/);
  });

  test('git status keeps the state of a rebase, and git log every commit', () => {
    expect(shorten(fixture('git/git-status-mid-rebase.pass'))?.text).toMatch(
      /rebase in progress[\s\S]*both modified: cart.txt/,
    );
    const log = shorten(fixture('git/git-log-50-stat.pass'))?.text;
    expect(log?.match(/Add item (\d+) to the cart\n(.*\n)? .*\S/g)).toHaveLength(50);
    expect(log?.match(/item\d+\.ts/g)).toHaveLength(50);
  });

  test('a diff keeps every changed line under its true number', () => {
    const context = ' unchanged line of some length\n'.repeat(8);
    const output = `diff --git a/q.sql b/q.sql\nindex 1..2 100644\n--- a/q.sql\n+++ b/q.sql\n@@ -1,17 +1,17 @@\n${context}--- a/comment\n+++ b/comment\n${context}`;
    expect(shown({ command: 'git diff', output })).toContain(
      'diff q.sql\n@@ -8 +8 @@\n unchanged line of some length\n--- a/comment\n+++ b/comment\n',
    );
  });

  test('many passing packages are counted, and the failing one is named', () => {
    const passing = Array.from({ length: 30 }, (_, n) => `ok  \texample.com/app/p${n}\t(cached)\n`).join('');
    const text = shown({
      command: 'go test ./...',
      output: `FAIL\texample.com/app/cart\t0.1s\n${passing}FAIL\n`,
      exitCode: 1,
    });
    expect(text).toMatch(/^FAIL\texample.com\/app\/cart.*\nok .* \[and 29 more like it\]\nFAIL\n/);
  });

  test('a long listing says how much is missing', () => {
    const output = Array.from({ length: 1000 }, (_, n) => `src/parts/part${n}.ts\n`).join('');
    expect(shown({ command: 'find src', output })).toMatch(
      /^src\/parts\/\n part0\.ts\n[\s\S]*\[700 more lines not shown\]/,
    );
  });

  test('a very long message stays whole', () => {
    const run = fixture('python/pytest.fail');
    const message = `${'é😀 '.repeat(20_000)}!= 80`;
    expect(
      shorten({
        ...run,
        output: run.output.replaceAll('90 != 80', message) + fixture('python/pytest-verbose.pass').output.repeat(40),
      })?.text,
    ).toContain(message);
  });

  test('messages that wrap are not spliced', () => {
    const error = (line: number, type: string) =>
      `a.py:${line}: error: Returning Any from function declared to return\n"${type}"\n    return value\n    ^~~~~~~~~~~~\n`;
    const output = `${[1, 2, 3, 4].map((line) => error(line, line === 2 ? 'int' : 'str')).join('')}Found 4 errors in 1 file\n`;
    expect(shown({ command: 'mypy', output })).toMatch(/^a.py:1 a.py:3 a.py:4: .*\n"str"\na.py:2: .*\n"int"\nFound 4/);
  });

  test('a folder in an assertion stays whole', () => {
    const run = fixture('python/pytest.fail');
    const output = run.output.replace('90 != 80', `'${run.cwd}/a' != 'a'`);
    expect(shown({ ...run, output })).toContain(`'${run.cwd}/a' != 'a'`);
  });

  test('output in another locale, or of an unknown script, passes through', () => {
    const german = `insgesamt 8\n${'-rw-r--r-- 1 dev dev 12  2. Mär 10:42 größe.txt\n'.repeat(20)}`;
    expect(shorten({ command: 'ls -l', output: german, exitCode: 0 })).toBeUndefined();
    expect(shorten({ command: 'npm test', output: 'record\n\n\n'.repeat(200), exitCode: 0 })).toBeUndefined();
  });

  test('shortened text is left as it is', () => {
    const run = fixture('git/git-log-50-stat.pass');
    expect(shorten({ ...run, output: shown(run) })).toBeUndefined();
  });
});

describe('recognising commands', () => {
  test.each([
    ['uv run --with pytest-xdist python -m pytest -x', 'pytest'],
    ['.venv/bin/pytest', 'pytest'],
    ['CI=1 timeout 60 python3.12 -m pytest 2>&1', 'pytest'],
    ['npx -y vitest@4 run', 'vitest'],
    ['pnpm --filter web exec tsc', 'tsc'],
    ['yarn jest', 'jest'],
    ['./mvnw -q clean verify', 'maven'],
    ['./gradlew :app:test', 'gradle'],
    ['git -C "my app" status', 'git status'],
    ['cargo +nightly test', 'cargo test'],
    ['cd web && npm ci && npm test', 'npm install + script'],
  ])('%s', (command, filter) => expect(filterOf(command)).toBe(filter));

  test.each([
    'grep -n x f | wc -l',
    'git diff > out',
    'echo $(git log)',
    'pytest 2>&1 | grep y',
    'cd d && cat a.yml',
    'pytest && cat a.yml',
    'git log && git diff',
    'for f in a b; do git log $f; done',
    'git show HEAD',
    'git log --format=%H',
    'git log -3 -U1',
    'git status --porcelain',
    'jq . a.json',
    'kubectl get pods -o yaml',
    'eslint -f json .',
    'npm run dev',
    'npm run test:watch',
    'make serve',
    'tsc --watch',
    'docker logs -f web',
    'pytest &',
    'pytest "',
    './just-built',
    'yarn',
    '',
  ])('%s passes through', (command) => expect(filterOf(command)).toBe(''));
});

test.each([
  ['python3 build.py', 'python3 build.py --fast', 'python3 other.py'],
  ['python -m site_builder', '.venv/bin/python3 -m site_builder', 'python -m other'],
  ['npx deploy staging', 'npx deploy staging', 'npx deploy production'],
  ['gradlew publish', './gradlew publish', './gradlew run'],
  ['./ship|bin/deploy now', './ship now', './ship later'],
  ['deploy*', 'bin/deploy-site', 'redeploy'],
  ['deploy --env staging', 'deploy --env staging', 'deploy --env production'],
  ['deploy -n shop up', 'deploy up -n shop', 'deploy up -n blog'],
])("a user's filter for %j takes %j, and not %j", (command, taken, other) => {
  const filters = [{ command, shape: 'build' as const, drop: [], keep: [] }];
  const names = (line: string) => recognise(line, filters).map(({ filter }) => filter.name);
  expect([names(taken), names(other)]).toEqual([[command], []]);
});
