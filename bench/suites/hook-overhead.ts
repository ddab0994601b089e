import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fixture } from '../../test/shell/fixtures.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';
import { median } from '../support/summary.ts';

const BARE = 'node -e 0';

export const suite: Suite<{ runs: number }> = {
  description: 'Time pith hook against bare Node, for each event that comes with a tool call.',
  options: (command) => command.option('--runs <count>', 'Runs of each event', Number, 100),
  async run({ runs }, log) {
    const { folder: cwd, env } = new Sandbox();
    const time = (tool: string, args: string[], input: string, expected: RegExp): void => {
      const start = performance.now();
      const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' });
      log.add({ set: 'hooks', tool, metrics: { wall_ms: performance.now() - start } });
      if (stderr || !expected.test(stdout)) throw new Error(`${tool} answered: ${stdout}${stderr}`);
    };
    const { command, output } = fixture('python/pytest-verbose.pass');
    const read = { tool_name: 'mcp__pith__read_source', tool_input: { path: 'a.py', held: [] } };
    const hostRead = { tool_name: 'Read', tool_input: { file_path: join(cwd, 'b.py') } };
    const bash = (line: string, stdout: string): object => ({
      tool_name: 'Bash',
      tool_input: { command: line },
      tool_response: { stdout },
    });
    for (let run = 0; run < runs; run++) {
      const events: [string, object, RegExp][] = [
        // Each output is new, so that it has to be stored.
        ['output, shortened', bash(command, `run ${run}\n${output}`), /pith expand/],
        ['output, passed through', bash('./app', output), /^$/],
        ['after a read', { ...read, tool_response: 'a.py, 1 line, v123456789012\n1\tpass' }, /^$/],
        ["after the host's read", { ...hostRead, tool_response: { file: { content: output, startLine: 1 } } }, /^$/],
        ['before a re-read', { ...read, hook_event_name: 'PreToolUse' }, /v123456789012/],
      ];
      time(BARE, ['-e', '0'], '', /^$/);
      for (const [name, event, expected] of events) {
        const input = JSON.stringify({
          session_id: 'one',
          prompt_id: 'first',
          cwd,
          hook_event_name: 'PostToolUse',
          ...event,
        });
        time(name, [PITH, 'hook', 'claude-code'], input, expected);
      }
      // Left there, these would start the ledger's count in the background.
      rmSync(join(env.PITH_HOME, 'state', 'uncounted'), { recursive: true, force: true });
    }
    const medianOf = (name: string): number =>
      median(log.records.filter(({ tool }) => tool === name).map(({ metrics }) => metrics.wall_ms));
    for (const tool of new Set(log.records.map((record) => record.tool))) {
      log.add({ set: `as a multiple of ${BARE}`, tool, metrics: { ratio: medianOf(tool) / medianOf(BARE) } });
    }
  },
};
