import { expect } from 'vitest';
import { answerHook } from '../../src/clients/hooks/hosts.ts';
import { statePaths } from '../../src/config/paths.ts';
import type { Project } from './project.ts';

export const MAIN = { session_id: 'one', prompt_id: 'first' };

export const hook = async (project: Project, event: object) =>
  (await answerHook('claude-code', event, statePaths(project.pithHome)))?.hookSpecificOutput;

/** A tool call as Claude Code makes it, between its two hooks. `shown` is what the host makes of the reply. */
export async function hosted(
  project: Project,
  tool: string,
  input: object,
  {
    context = MAIN as object,
    call = (name: string, args: object): Promise<{ text: string }> => project.call(name, args),
    send = (event: object) => hook(project, event),
    shown = (text: string) => text,
  } = {},
) {
  const event = { ...context, tool_name: `mcp__pith__${tool}`, tool_input: input };
  const before = await send({ ...event, hook_event_name: 'PreToolUse' });
  expect(Object.keys(before ?? {}).filter((key) => !/^(hookEventName|updatedInput)$/.test(key))).toEqual([]);
  const tool_input = before?.updatedInput ?? input;
  const { text } = await call(tool, tool_input);
  const tool_response = [{ type: 'text', text: shown(text) }];
  await send({ ...event, hook_event_name: 'PostToolUse', tool_input, tool_response });
  return text;
}
