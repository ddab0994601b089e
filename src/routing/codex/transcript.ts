import { clip } from '../../support/text.ts';
import type { Handlers } from './app-server.ts';

export interface Turn {
  id: string;
  status: string;
  error?: { message: string; codexErrorInfo?: unknown } | null;
}

export interface TokenUsage {
  input_tokens: number;
  cached_input_tokens: number;
  output_tokens: number;
  reasoning_output_tokens: number;
  total_tokens: number;
}

interface Item {
  id: string;
  type: string;
  status?: string;
  text?: string;
  phase?: string | null;
  command?: string;
  changes?: { path: string }[];
  tool?: string;
}

interface Params {
  threadId?: string;
  item?: Item;
  turn?: Turn;
  tokenUsage?: { total: Record<string, number> };
  error?: { message: string };
  willRetry?: boolean;
  command?: string | string[];
  reason?: string;
  message?: string;
}

const DENIED = { decision: { denied: { rejection: 'Nobody is present to approve this.' } } };
/** How to say no to each thing that Codex may ask, and what to call it. */
const REFUSALS = new Map<string, [subject: string, answer: object]>([
  ['item/commandExecution/requestApproval', ['command', { decision: 'decline' }]],
  ['item/fileChange/requestApproval', ['file change', { decision: 'decline' }]],
  ['item/permissions/requestApproval', ['permissions', { permissions: {}, scope: 'turn' }]],
  ['item/tool/requestUserInput', ['question', { answers: {} }]],
  ['mcpServer/elicitation/request', ['tool prompt', { action: 'decline', content: null, _meta: null }]],
  ['execCommandApproval', ['command', DENIED]],
  ['applyPatchApproval', ['file change', DENIED]],
]);
const MAX_DETAIL_LENGTH = 200;

/** Follows one thread: reports its progress, keeps its outcome, and declines every request for approval. */
export class Transcript implements Handlers {
  threadId?: string;
  answer = '';
  usage: TokenUsage | null = null;
  readonly declined: string[] = [];
  readonly changedFiles = new Set<string>();
  readonly completed: Promise<Turn>;
  private complete: (turn: Turn) => void = () => {};

  constructor(private readonly report: (status: string) => void) {
    this.completed = new Promise((resolve) => {
      this.complete = resolve;
    });
  }

  onRequest(method: string, params: unknown): object | undefined {
    const refusal = REFUSALS.get(method);
    if (!refusal) return undefined;
    const { command, reason, message } = params as Params;
    const detail = Array.isArray(command) ? command.join(' ') : (command ?? reason ?? message);
    const declined = detail ? `${refusal[0]}: ${clip(detail, MAX_DETAIL_LENGTH)}` : refusal[0];
    this.declined.push(declined);
    this.report(`Declined ${declined}`);
    return refusal[1];
  }

  onNotification(method: string, params: unknown): void {
    const { threadId, item, turn, tokenUsage, error, willRetry } = params as Params;
    if (method === 'item/completed' && item?.status === 'completed') {
      for (const { path } of item.changes ?? []) this.changedFiles.add(path);
    }
    // Sub-agents have threads of their own, whose turns end before this one.
    if (threadId !== this.threadId) return;
    if (method === 'turn/completed' && turn) this.complete(turn);
    else if (method === 'error' && willRetry) this.report(`Retrying: ${error?.message}`);
    else if (method === 'item/started' && item) this.reportStart(item);
    else if (method === 'item/completed' && item?.type === 'agentMessage' && item.text) {
      this.answer = item.text;
      if (item.phase === 'commentary') this.report(item.text);
    } else if (method === 'thread/tokenUsage/updated' && tokenUsage) {
      const { inputTokens, cachedInputTokens, outputTokens, reasoningOutputTokens, totalTokens } = tokenUsage.total;
      this.usage = {
        input_tokens: inputTokens,
        cached_input_tokens: cachedInputTokens,
        output_tokens: outputTokens,
        reasoning_output_tokens: reasoningOutputTokens,
        total_tokens: totalTokens,
      };
    }
  }

  private reportStart({ type, command, changes = [], tool }: Item): void {
    const statuses: Record<string, string | undefined> = {
      reasoning: 'Thinking',
      agentMessage: 'Writing',
      webSearch: 'Searching the web',
      commandExecution: `Running ${command}`,
      fileChange: `Editing ${changes.map(({ path }) => path).join(', ')}`,
      mcpToolCall: `Calling ${tool}`,
    };
    const status = statuses[type];
    if (status) this.report(status);
  }
}
