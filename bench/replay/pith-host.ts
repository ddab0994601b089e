import { answerHook } from '../../src/clients/hooks/hosts.ts';
import type { StatePaths } from '../../src/config/paths.ts';
import type { Connection } from '../support/sandbox.ts';
import { type Checkout, numberedRows } from './checkout.ts';
import type { ShownLine, ToolCall } from './episode.ts';

export type PithCall = (tool: string, args: Record<string, unknown>) => ToolCall;

interface HookAnswer {
  hookSpecificOutput?: { updatedInput?: Record<string, unknown>; additionalContext?: string };
}

/** Pith's tools as an agent has them. With `hooks`, each call goes through Pith's handlers as in Claude Code. */
export function pithTools(
  { call }: Connection,
  checkout: Checkout,
  hooks?: { paths: StatePaths; session: string },
): PithCall {
  return (tool, args) => ({
    tool,
    args,
    async run() {
      const hook = async (
        event: string,
        input: object,
        response?: unknown,
      ): Promise<HookAnswer['hookSpecificOutput']> => {
        if (!hooks) return undefined;
        const names = {
          hook_event_name: event,
          session_id: hooks.session,
          prompt_id: 'task',
          tool_name: `mcp__pith__${tool}`,
        };
        const answer = await answerHook(
          'claude-code',
          { ...names, tool_input: { ...input }, tool_response: response },
          hooks.paths,
        );
        return (answer as HookAnswer | undefined)?.hookSpecificOutput;
      };
      const input = (await hook('PreToolUse', args))?.updatedInput ?? args;
      const { text } = await call(tool, input);
      const added = (await hook('PostToolUse', input, [{ type: 'text', text }]))?.additionalContext;
      return { text: [text, added].filter(Boolean).join('\n'), lines: linesIn(text, checkout) };
    },
  });
}

/** A reference to lines that the context holds stands for those lines. */
export function linesIn(text: string, checkout: Checkout): ShownLine[] {
  const pathIn = (row: string): string | undefined => /^([^\s:,]+)(?::\d+|, )/.exec(row)?.[1];
  const rows = text.split('\n');
  const referred = numberedRows(rows, /^\[(\d+)-(?=\d+ as )/, pathIn).flatMap(({ path, line, text }) =>
    checkout
      .lines(path)
      .slice(line - 1, Number.parseInt(text, 10))
      .map((text, at) => ({ path, line: line + at, text })),
  );
  return [...numberedRows(rows, /^(\d+)\t/, pathIn), ...referred];
}
