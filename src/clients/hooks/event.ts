import type { StatePaths } from '../../config/paths.ts';

export const READ_TOOL = 'mcp__pith__read_source';
/** The tools that quote source, as Claude Code names them. */
export const QUOTING_TOOLS = [
  READ_TOOL,
  'mcp__pith__pack_context',
  'mcp__pith__inspect_symbol',
  'mcp__pith__get_symbol_context',
];

/** The fields of a host's event that Pith reads. Nothing checks them: a handler that throws changes nothing. */
export interface HookEvent {
  hook_event_name: string;
  session_id?: string;
  agent_id?: string;
  prompt_id?: string;
  cwd?: string;
  workspace_roots?: string[];
  tool_name?: string;
  tool_input: Record<string, unknown>;
  tool_response: unknown;
  is_interrupt?: boolean;
  /** All the calls of one turn, once they have ended. */
  tool_calls?: Pick<HookEvent, 'tool_name' | 'tool_input' | 'tool_response'>[];
}

/** Gives the fields of the host's `hookSpecificOutput`, or nothing to leave all as it is. None decides a permission. */
export type Handler = (event: HookEvent, paths: StatePaths) => Promise<object | undefined> | object | undefined;
