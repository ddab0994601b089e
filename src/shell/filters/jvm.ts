import type { Filter, Rewrite } from '../filter.ts';

const JAVAC_SOURCE: Rewrite = [/^(.*\.java:\d+: .*\n).*\n\s*\^\n/gm, '$1'];

export const JVM_FILTERS: readonly Filter[] = [
  {
    name: 'maven',
    shape: 'build',
    commands: ['mvn install|deploy', 'mvn package|verify', 'mvn test', 'mvn compile|test-compile'],
    hasGoals: true,
    unless: /:(run|java|exec|dev|tree|list|evaluate|effective-pom)\b/,
    signature: /^\[INFO\] (Scanning for projects|BUILD (SUCCESS|FAILURE))/m,
    passed: /^\[INFO\] BUILD SUCCESS/m,
    failed: /^\[INFO\] BUILD FAILURE/m,
    drop: [
      /^\[INFO\] (-{3,}|(Scanning for|Building|Using|Copying|Compiling|Recompiling|Installing|Deleting|Running|skip non) )/,
      /^\[INFO\] (Nothing to compile|Changes detected|Total time|Finished at|Results:| T E S T S| {2}from |Rule \d+: .* passed$)/,
      /^(\[INFO\] )?(Download(ing|ed) from |Progress \(\d+\))|^\[\w+\]\s*$/,
      /^\[\w+\] Tests run: \d+, Failures: 0, Errors: 0, .*Time elapsed/,
      /^\[ERROR\] (-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information about|Please refer to dump)/,
    ],
  },
  {
    name: 'gradle',
    shape: 'build',
    commands: ['gradle build|assemble*|check|*:build|compile*', 'gradle test*|*:test'],
    hasGoals: true,
    unless: /(^| )(-t|--continuous|run|bootRun|dependencies)( |$)/,
    signature: /^> Task :/m,
    passed: /^BUILD SUCCESSFUL/m,
    failed: /^BUILD FAILED/m,
    rewrite: [JAVAC_SOURCE],
    drop: [
      /^> Task \S+( (UP-TO-DATE|NO-SOURCE|SKIPPED|FROM-CACHE))?$|^\S.* > .* (PASSED|SKIPPED)$|^\d+ actionable tasks?: /,
      /^(Starting a Gradle Daemon|Consider enabling configuration cache|\[Incubating\] Problems report|\* Try:$)/,
      /^> (Run with --|Get more help at)/,
    ],
  },
  { name: 'javac', shape: 'diagnostics', commands: ['javac'], rewrite: [JAVAC_SOURCE] },
  {
    name: 'dotnet',
    shape: 'build',
    commands: ['dotnet build', 'dotnet publish|pack', 'dotnet restore', 'dotnet test'],
    unless: /--list-tests/,
    signature: /^ {2}Determining projects to restore/m,
    failed: /^(Build FAILED|Failed! |Test Run Failed)/m,
    rewrite: [
      [/^(\S+\(\d+,\d+\): .*) \[\S+proj\]$/gm, '$1'],
      [/^ +(?=\d+ (Warning|Error)\(s\))/gm, ''],
    ],
    drop: [
      /^ {2}(Determining projects to restore|All projects are up-to-date|Passed \S+ \[|Stack Trace:|Error Message:)/,
      /^(Time Elapsed |MSBuild version |VSTest version |Starting test execution|A total of \d+ test files|Test run for )/,
    ],
  },
];
