import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CODEGRAPH_ENV, type Connection, type Sandbox } from '../support/sandbox.ts';
import { numberedRows } from './checkout.ts';
import type { Script } from './episode.ts';
import { type Assignment, ripgrepAgent } from './ripgrep-agent.ts';
import { taskText } from './task-words.ts';

const TOOL = 'codegraph_explore';

/** codegraph writes its index into the repository, so it gets a copy. */
export function serveCodegraph(program: string, sandbox: Sandbox, folder: string): Promise<Connection> {
  rmSync(join(sandbox.folder, 'corpus'), { recursive: true, force: true });
  const cwd = sandbox.copyOf(folder);
  rmSync(join(cwd, '.git'), { recursive: true, force: true });
  execFileSync(program, ['init', '-y'], { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV }, stdio: 'ignore' });
  return sandbox.connect(program, ['serve', '--mcp'], cwd, CODEGRAPH_ENV);
}

/** Asks once and then greps. Asking up to three more times with names, as its instructions advise, cost more. */
export function* codegraphAgent(assignment: Assignment, { call }: Connection): Script {
  const args = { query: taskText(assignment.query) };
  const pathIn = (row: string): string | undefined => /^\*\*`([^`]+)`\*\*/.exec(row)?.[1];
  yield [
    {
      tool: TOOL,
      args,
      async run() {
        const { text } = await call(TOOL, args);
        return { text, lines: numberedRows(text.split(/\r?\n/), /^(\d+)\t/, pathIn) };
      },
    },
  ];
  yield* ripgrepAgent(assignment);
}
