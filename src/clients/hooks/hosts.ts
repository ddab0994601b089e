import type { StatePaths } from '../../config/paths.ts';
import { sweepHoldings } from '../../context/holdings.ts';
import { type Handler, type HookEvent, QUOTING_TOOLS } from './event.ts';
import { afterBatch, afterFailedEdit } from './failed-edit.ts';
import { afterNativeRead, afterQuote, beforeQuote, forgetReads } from './reads.ts';
import { afterBash } from './shell-output.ts';

const wakeUp: Handler = async (event, paths) => {
  const { briefFor } = await import('./wake-up.ts');
  const additionalContext = await briefFor(event.workspace_roots?.[0] ?? event.cwd ?? process.cwd(), paths);
  return additionalContext ? { additionalContext } : undefined;
};

/** By event, or by event and tool. Only Claude Code names each agent, tells each compaction and takes a new input without a grant. */
const HANDLERS: Record<string, Record<string, Handler | undefined>> = {
  claude: {
    SessionStart(event, paths) {
      forgetReads(event, paths);
      sweepHoldings(paths);
      return wakeUp(event, paths);
    },
    PreCompact: forgetReads,
    PostCompact: forgetReads,
    ...Object.fromEntries(QUOTING_TOOLS.map((tool) => [`PreToolUse ${tool}`, beforeQuote])),
    ...Object.fromEntries(QUOTING_TOOLS.map((tool) => [`PostToolUse ${tool}`, afterQuote])),
    'PostToolUse Read': afterNativeRead,
    'PostToolUse Bash': afterBash,
    'PostToolUseFailure Edit': afterFailedEdit,
    PostToolBatch: afterBatch,
  },
  codex: { SessionStart: wakeUp },
  cursor: { sessionStart: wakeUp },
  gemini: { SessionStart: wakeUp },
};

/** What to tell a host about one event. */
export async function answerHook(host: string, event: HookEvent, paths: StatePaths): Promise<object | undefined> {
  const family = host.replace(/-(code|cli)$/, '');
  if (!Object.hasOwn(HANDLERS, family)) {
    throw new Error(`There are no hooks for "${host}". Hosts: claude-code, codex, cursor, gemini-cli.`);
  }
  const { hook_event_name: hookEventName, tool_name: tool } = event;
  const fields = await HANDLERS[family][tool ? `${hookEventName} ${tool}` : hookEventName]?.(event, paths);
  if (!fields) return undefined;
  if (family === 'cursor') return { additional_context: (fields as { additionalContext: string }).additionalContext };
  return { hookSpecificOutput: { hookEventName, ...fields } };
}
