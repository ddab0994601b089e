import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainSequence } from '../../src/shell/command-line.ts';
import { checkCommandLine } from '../../src/shell/policy.ts';
import { findBash } from '../../src/shell/process.ts';
import { groupDiagnostics } from '../../src/shell/shapes/diagnostics.ts';
import { trimDiff } from '../../src/shell/shapes/diff.ts';
import { groupUnderHeadings } from '../../src/shell/shapes/listing.ts';
import { foldRepeats } from '../../src/shell/shapes/repeats.ts';
import { squeezeTable } from '../../src/shell/shapes/table.ts';
import { plainText, shorten } from '../../src/shell/shorten.ts';
import { PithError } from '../../src/support/error.ts';
import { FIXTURES } from '../shell/fixtures.ts';
import { Project } from '../support/project.ts';
import { mutated, PATIENCE, runs, textOf } from './support.ts';

const bash = findBash();

test('a garbled run is never made longer, keeps its status, and gets no word that it did not have', PATIENCE, () => {
  const garbled = fc
    .constantFrom(...FIXTURES)
    .chain((run) => mutated(run.output).map((output) => ({ ...run, output })));
  const ownWords =
    'exit lines line cut shortened pith expand more not shown as above similar sum of and like it in every row changed a lock file diff';
  let cuts = 0;
  const property = fc.property(garbled, (run) => {
    const text = shorten(run)?.text;
    if (text === undefined) return;
    cuts++;
    expect(text.length).toBeLessThan(run.output.length);
    expect(text).toMatch(
      new RegExp(`\\[${run.exitCode ? `exit ${run.exitCode}; ` : '.*'}.*pith expand sh:\\d{12}\\]\\n$`),
    );
    const known = `${plainText(run.output)} ${run.output} ${ownWords}`;
    expect(text.match(/[a-z]{4,}/g).filter((word) => !known.includes(word))).toEqual([]);
  });
  fc.assert(property, runs(500));
  expect(cuts).toBeGreaterThan(100);
});

test('folded repeats unfold to the lines that went in', () => {
  const run = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e'), { maxLength: 7 });
  const repetitive = fc
    .tuple(run, run, fc.array(fc.nat(1)))
    .map(([a, b, order]) => order.flatMap((which) => [a, b][which]));
  const property = fc.property(repetitive, (lines) => {
    const unfolded: string[] = [];
    for (const row of foldRepeats(lines)) {
      const [, line, copies = 1, more] = /^(\w)(?: \[(?:×(\d+)|\+(\d+) lines as above)\])?$/.exec(row);
      const first = unfolded.indexOf(line);
      unfolded.push(...(more ? unfolded.slice(first, first + 1 + +more) : Array(+copies).fill(line)));
    }
    expect(unfolded).toEqual(lines);
  });
  fc.assert(property, runs(300));
});

test('grouped diagnostics and listings keep each place with its own text', () => {
  const places = fc.array(
    fc.tuple(fc.constantFrom('a.c', 'src/b.c'), fc.nat(4), fc.constantFrom('error: x', 'warning: y')),
  );
  const property = fc.property(places, (found) => {
    const lines = found.map(([file, line, message]) => `${file}:${line}: ${message}`);
    const ungrouped = groupDiagnostics(lines).flatMap((row) => {
      const [, locations, message] = /^(.*?): (.*)/.exec(row);
      return locations.split(' ').map((location) => `${location}: ${message}`);
    });
    expect(new Set(ungrouped)).toEqual(new Set(lines));
    let heading = '';
    const listed = groupUnderHeadings(lines, /^[^:]+:/).flatMap((row) => {
      if (row.endsWith(':')) heading = row;
      return row.endsWith(':') ? [] : row.replace(/^ /, heading);
    });
    expect(listed).toEqual(lines);
  });
  fc.assert(property, runs(300));
});

test('a squeezed table holds every cell under its column', () => {
  const cell = fc.constantFrom('up', 'up 2 days', 'a=b', '');
  const property = fc.property(fc.array(fc.tuple(fc.constantFrom('x', 'y'), cell, cell)), (rows) => {
    const header = ['NAME', 'STATE', 'NOTE'];
    const squeezed = squeezeTable([header, ...rows].map((row) => row.map((text) => text.padEnd(12)).join('')));
    const constants = /^\[in every row: (.*)\]$/
      .exec(squeezed[0])?.[1]
      .split(', ')
      .map((pair) => pair.split(/=(.*)/));
    const [names, ...cells] = squeezed.slice(constants ? 1 : 0).map((row) => row.split('\t'));
    const everywhere = Object.fromEntries(constants ?? []);
    expect(cells.map((row) => header.map((name) => everywhere[name] ?? row[names.indexOf(name)]))).toEqual(rows);
  });
  fc.assert(property, runs(300));
});

test('a trimmed diff has every changed line, and each line under its true number', () => {
  const line = fc.tuple(
    fc.constantFrom(' ', ' ', ' ', '+', '-'),
    fc.constantFrom('x', '', '-- a/f', '++ b/f', '@@ -1 +1 @@'),
  );
  const property = fc.property(fc.array(line, { maxLength: 40, size: 'max' }), fc.nat(3), (body, context) => {
    const side = (other: string) => body.filter(([mark]) => mark !== other).map(([, text]) => text);
    const [before, after, rows] = [side('+'), side('-'), body.map((parts) => parts.join(''))];
    const header = ['diff --git a/f b/f', '--- a/f', '+++ b/f', `@@ -1,${before.length} +1,${after.length} @@`];
    const trimmed = trimDiff([...header, ...rows], context).slice(1);
    let [old, now] = [0, 0];
    for (const row of trimmed) {
      if (row[0] === '@') [old, now] = row.match(/\d+/g).map((number) => +number - 1);
      if ('- '.includes(row[0])) expect(before[old++]).toBe(row.slice(1));
      if ('+ '.includes(row[0])) expect(after[now++]).toBe(row.slice(1));
    }
    const changed = (all: string[]) => all.filter((row) => /^[-+]/.test(row));
    expect(changed(trimmed)).toEqual(changed(rows));
  });
  fc.assert(property, runs(300));
});

test.runIf(bash)('the words of a plain command are those that bash gives it', () => {
  const piece = fc.constantFrom(
    'a',
    '-x=1',
    "'b c'",
    '"d\'e"',
    '\\ ',
    '\\"',
    '""',
    "$'\\t'",
    '\\\n',
    'é',
    '"\\$"',
    "'\\'",
    'x#',
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  const lines = fc.sample(fc.array(word), runs(200)).map((words) => `show first ${words.join(' ')}`);
  const input = `show() { printf '%s\\0' show "$@"; printf '\\1'; }\n${lines.join(' ;\n')} ;`;
  const seen = spawnSync(bash, ['--norc'], { input, encoding: 'utf8' }).stdout.split('\0\x01');
  for (const [at, line] of lines.entries()) expect(plainSequence(line), line).toEqual([seen[at].split('\0')]);
});

test.runIf(bash)('a line that the policy allows runs nothing else, and writes no file', PATIENCE, () => {
  // Every program on the path only notes that it ran.
  const noting = (name: string) => `#!/bin/sh\necho "${name} $*" >> "$LOG"\n`;
  const project = new Project({ 'bin/good': noting('good'), 'bin/other': noting('other') }, { git: false });
  for (const name of ['good', 'other']) chmodSync(project.path(`bin/${name}`), 0o755);
  const env = { PATH: project.path('bin'), HOME: project.home, LOG: join(project.scratch, 'log') };
  const settings = { filters: [], allow: ['good', 'echo'], deny: ['good --force'] };
  const fragments = [
    ...[
      'good ',
      'echo ',
      'other ',
      ' ',
      'x',
      '--force ',
      '--for',
      'ce ',
      ';',
      '&&',
      '||',
      '|',
      '\n',
      '#',
      '\\',
      '\\\n',
    ],
    ...['"', "'", '`', '$(', '<(', '(', ')', '{ ', ';}', '>', '2>&1', '<', '=', '$', '!', '{x,y}', '*', "$'"],
    ...['$(other)', '`other`', '"$(good)"', '; other', '\\`', '\r'],
  ];
  const line = fc.tuple(fc.constantFrom('good ', 'echo ', ''), textOf(fragments, 7)).map((parts) => parts.join(''));
  let allowed = 0;
  const property = fc.property(line, (command) => {
    try {
      checkCommandLine(command, settings, { root: project.root, bash, env });
    } catch (error) {
      expect(error).toBeInstanceOf(PithError);
      return;
    }
    allowed++;
    rmSync(env.LOG, { force: true });
    spawnSync(bash, ['--norc', '-c', command], { cwd: project.root, env });
    expect(existsSync(env.LOG) ? readFileSync(env.LOG, 'utf8') : '').not.toMatch(
      /(^|\n)(other|good[^\n]* --force[ \n])/,
    );
    expect(readdirSync(project.root)).toEqual(['bin']);
  });
  fc.assert(property, runs(400));
  expect(allowed).toBeGreaterThan(50);
});
