import { chmodSync } from 'node:fs';
import { parse, stringify } from 'smol-toml';
import { expect } from 'vitest';
import { type Files, Project } from '../support/project.ts';

const ALL_ON = { thresholds: true, redundancy: true, recent_edits: true, markers: true };

/** A project with the mechanisms that are off by default switched on, unless its config says otherwise. */
export class LearningProject extends Project {
  constructor(files?: Files, options?: { git?: boolean }) {
    super(files, options);
    this.configure('');
  }

  override configure(toml: string) {
    const settings = parse(toml);
    super.configure(stringify({ ...settings, learning: { ...ALL_ON, ...(settings.learning as object) } }));
  }
}

/** About 45 tokens for each function, so 60 are over the size that `auto` sends whole, and under twice that. */
export const python = (name: string, functions = 60) =>
  Array.from(
    { length: functions },
    (_, n) =>
      `def ${name}_${n}(value):\n    total = value * ${n} + len(str(value))\n    return [total, total + 1, "${name}"]\n`,
  ).join('\n');

export const learned = (project: Project) => JSON.parse(project.run(['gain', '--learned', '--json']).stdout);

export const thresholds = (project: Project) =>
  Object.fromEntries(learned(project).thresholds.map((row) => [`${row.kind}:${row.name}`, row]));

/** Calls that have nothing to do with any earlier reply, and enough of them for all of those to be judged. */
export async function moveOn(project: Project) {
  for (let call = 0; call < 19; call++) await project.call('list_repositories');
}

export function hook(project: Project, event: object) {
  const input = JSON.stringify({ session_id: 'one', prompt_id: 'first', ...event });
  const { status, stdout, stderr } = project.run(['hook', 'claude-code'], { input });
  expect([status, stderr]).toEqual([0, '']);
  return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
}

/** A program under `bin/` that prints this and ends so. */
export function program(project: Project, name: string, output: string, status = 0) {
  project.write({ [`${name}.txt`]: output, [`bin/${name}`]: `#!/bin/sh\ncat ${name}.txt\nexit ${status}\n` });
  chmodSync(project.path(`bin/${name}`), 0o755);
}
