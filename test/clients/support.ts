import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fixture } from '../shell/fixtures.ts';
import type { Files, Project } from '../support/project.ts';

export function writeHome(project: Project, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(project.home, name)), { recursive: true });
    writeFileSync(join(project.home, name), content);
  }
}

export const readHome = (project: Project, name: string) => readFileSync(join(project.home, name), 'utf8');

/** Every folder and every file's bytes in the home and the repository. */
export function everything(project: Project) {
  const entries = [project.home, project.root].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }),
  );
  return Object.fromEntries(
    entries
      .map((entry) => [entry, join(entry.parentPath, entry.name)] as const)
      .filter(([, path]) => !path.includes('.git/'))
      .map(([entry, path]) => [relative(project.scratch, path), entry.isFile() && readFileSync(path, 'latin1')]),
  );
}

export const remember = (project: Project) =>
  project.call('memory_put', { key: 'database', value: 'we use sqlite', scope: 'project' });

export const PASSING = fixture('python/pytest-verbose.pass');

/** What Claude Code sends after a command has succeeded. */
export const bashEvent = (command = PASSING.command, result = {}) => ({
  session_id: 'one',
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_input: { command },
  tool_response: { stdout: PASSING.output, stderr: '', interrupted: false, isImage: false, ...result },
});
