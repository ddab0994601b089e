import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RealProject } from './projects.ts';
import type { ReportKind } from './reports.ts';

export interface Capture {
  label: string;
  command: string;
  cwd: string;
  output: string;
  exitCode: number;
  reportKind: ReportKind;
  report: string;
  rtkOutput?: string;
}

export interface CaptureOptions {
  checkouts: string;
  work: string;
  rtk?: string;
}

const INHERITED = /^(PATH|PYENV_ROOT|RUSTUP_HOME|JAVA_HOME|MAVEN_OPTS)$|CERT|CA_BUNDLE/;

/** Builds and checks a copy of a project, with and without its fault. The captures are kept in the work folder. */
export function capturesOf(project: RealProject, { checkouts, work, rtk }: CaptureOptions): Capture[] {
  const cwd = join(work, project.checkout.replace(/^.*\+|@.*$/g, ''));
  const kept = `${cwd}.json`;
  if (existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8')) as Capture[];
  cpSync(join(checkouts, project.checkout), cwd, { recursive: true, verbatimSymlinks: true });
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    PATH: `${cwd}/.venv/bin:${cwd}/node_modules/.bin:${process.env.PATH}`,
    HOME: join(work, 'home'),
    LANG: 'C.UTF-8',
    REPORT: `${cwd}.report`,
  };
  mkdirSync(env.HOME, { recursive: true });
  const run = (command: string): { output: string; exitCode: number } => {
    const script = `(${project.reset ?? ':'}) >/dev/null 2>&1; (${command}) 2>&1`;
    const { stdout, status } = spawnSync('bash', ['--norc', '-c', script], {
      cwd,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    return { output: stdout, exitCode: status ?? 1 };
  };
  const prepared = run(project.prepare);
  if (prepared.exitCode) throw new Error(`${project.checkout} could not be prepared:\n${prepared.output.slice(-2000)}`);

  const captureAll = (state: string): Capture[] =>
    project.checks.map(({ command, report: [reportKind, reporting], rtk: rtkCommand }) => {
      const result = run(command);
      run(reporting);
      return {
        label: `${project.checkout.replace(/^.*\+|@.*$/g, '')}, ${state}`,
        command,
        cwd,
        ...result,
        reportKind,
        report: readFileSync(env.REPORT, 'utf8'),
        rtkOutput: rtk && rtkCommand && run(`"${rtk}" ${rtkCommand}`).output,
      };
    });
  const intact = captureAll('as it is');
  const [path, from, to] = project.fault;
  const source = readFileSync(join(cwd, path), 'utf8');
  if (!source.includes(from)) throw new Error(`${path} does not hold the text that the fault replaces.`);
  writeFileSync(join(cwd, path), source.replace(from, to));
  const captures = [...intact, ...captureAll('with a fault')];
  writeFileSync(kept, JSON.stringify(captures));
  return captures;
}
