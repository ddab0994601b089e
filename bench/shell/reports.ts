import { basename } from 'node:path';

/** What a reader must still be told. It comes from the program's report, never from a filter. */
export interface Fact {
  kind: 'name' | 'message' | 'location';
  text: string;
}

interface Located {
  path: string;
  line: number;
  message: string;
}

const LOCATION = /[\w.-]+\.(?:py|[cm]?[jt]sx?|java|go|rs):\d+/;
const NOT_THE_PROJECT =
  /node_modules|site-packages|\bnode:|^\s*at (java\.|jdk\.|org\.(junit|apache))|\/(go|rustc)\/src\//;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

const jsonLines = <T>(report: string): T[] =>
  report
    .split('\n')
    .filter((line) => /^[{[]/.test(line))
    .flatMap((line) => JSON.parse(line) as T | T[]);

const decodeXml = (text: string): string =>
  text.replace(/&(#?\w+);/g, (_, name: string) => ENTITIES[name] ?? String.fromCodePoint(Number(`0${name.slice(1)}`)));

const attribute = (tag: string, name: string): string =>
  decodeXml(new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? '');

function failure(name: string, message: string, trace: string): Fact[] {
  const ownLines = trace.split('\n').filter((line) => !NOT_THE_PROJECT.test(line));
  return [
    { kind: 'name', text: name },
    { kind: 'message', text: message.trim().split('\n')[0] },
    ...ownLines.flatMap((line): Fact[] => (LOCATION.exec(line) ?? []).map((text) => ({ kind: 'location', text }))),
  ];
}

function located(diagnostics: Located[]): Fact[] {
  return diagnostics.flatMap(({ path, line, message }): Fact[] => [
    { kind: 'message', text: message.split('\n')[0].replace(/\.$/, '') },
    { kind: 'location', text: `${basename(path)}:${line}` },
  ]);
}

const READERS = {
  junit: (report: string): Fact[] =>
    report.split('<testcase').flatMap((testCase) => {
      const [, , tag, trace] = /<(failure|error)( [^<]*?")\s*(?:\/>|>(.*?)<\/\1>)/s.exec(testCase) ?? [];
      const name = attribute(testCase, 'name').split(' > ').pop() ?? '';
      const message = tag && attribute(tag, 'message').replace(/^failed on \w+ with "|"$/g, '');
      return tag ? failure(name, message, decodeXml(trace ?? '')) : [];
    }),
  go(report: string): Fact[] {
    const events = jsonLines<{ Action: string; Test?: string; Output?: string }>(report);
    return events.flatMap(({ Action, Test }) => {
      if (Action !== 'fail' || !Test) return [];
      const trace = events.map((event) => (event.Test === Test ? (event.Output ?? '') : '')).join('');
      return failure(Test, /\.go:\d+: (.*)/.exec(trace)?.[1] ?? '', trace);
    });
  },
  libtest: (report: string): Fact[] =>
    jsonLines<{ event: string; name?: string; stdout?: string }>(report).flatMap(({ event, name, stdout = '' }) =>
      event === 'failed' && name ? failure(name, /panicked at .*\n(.*)/.exec(stdout)?.[1] ?? '', stdout) : [],
    ),
  mypy: (report: string): Fact[] =>
    located(jsonLines<Located & { file: string }>(report).map((entry) => ({ ...entry, path: entry.file }))),
  ruff: (report: string): Fact[] =>
    located(
      (JSON.parse(report) as { filename: string; location: { row: number }; message: string }[]).map(
        ({ filename, location, message }) => ({ path: filename, line: location.row, message }),
      ),
    ),
  eslint: (report: string): Fact[] =>
    jsonLines<{ filePath: string; messages: Located[] }>(report).flatMap(({ filePath, messages }) =>
      located(messages.map((entry) => ({ ...entry, path: filePath }))),
    ),
  gcc: (report: string): Fact[] =>
    located(
      jsonLines<{ kind: string; message: string; locations: { caret: { file: string; line: number } }[] }>(report)
        .filter(({ kind }) => kind === 'error')
        .map(({ message, locations: [{ caret }] }) => ({ path: caret.file, line: caret.line, message })),
    ),
};

export type ReportKind = keyof typeof READERS;

export function factsOf(kind: ReportKind, report: string): Fact[] {
  const facts = READERS[kind](report).filter(({ text }) => text);
  return [...new Map(facts.map((fact) => [fact.text, fact])).values()];
}

/** Spacing and addresses differ from run to run. A line number may stand under its file's name. */
export function tells(output: string, { kind, text }: Fact): boolean {
  const normal = (value: string): string => value.replace(/0x[\da-f]+/g, '').replace(/\s+/g, ' ');
  if (kind !== 'location') return normal(output).includes(normal(text));
  const [file, line] = text.split(':');
  const isUnderHeading = output.includes(`${file}\n`) && new RegExp(`\\s${line}:\\d`).test(output);
  return isUnderHeading || new RegExp(`${file}:${line}(?!\\d)`).test(output);
}

export function tellsVerdict(output: string, exitCode: number): boolean {
  const end = output.trimEnd().split('\n').slice(-40).join('\n');
  return exitCode === 0 ? !end || /pass|\bok\b|success|✓|built/i.test(end) : /fail|error/i.test(output);
}
