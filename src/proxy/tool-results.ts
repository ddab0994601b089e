import { type JsonPath, listAt, parseJson, textAt, valueAt } from '../support/json.ts';
import type { Dialect } from './routes.ts';

/** What a shell tool returned to the model. */
export interface ShellResult {
  /** Where its text stands in the request. */
  path: JsonPath;
  command: string;
  text: string;
  isError: boolean;
}

const SHELL_TOOL =
  /^(bash|sh|shell|shell_command|exec_command|execute_command|execute_bash|run_command|run_shell_command|run_terminal_cmd|run_in_terminal)$/i;

/** Only the results of calls to a shell tool are found, so reads and unknown blocks are out of reach. */
export function shellResults(dialect: Dialect, request: unknown): ShellResult[] {
  const history = new History(request);
  WALKS[dialect](request, history);
  return history.results;
}

/** Pairs each result with the call before it. Gemini's calls may have no id, and are then answered in order. */
class History {
  readonly results: ShellResult[] = [];
  private readonly waiting = new Map<unknown, (string | undefined)[]>();

  constructor(private readonly request: unknown) {}

  call(id: unknown, name: string | undefined, input: unknown): void {
    const command = SHELL_TOOL.test(name ?? '') ? commandOf(input) : undefined;
    this.waiting.set(id, [...(this.waiting.get(id) ?? []), command]);
  }

  result(id: unknown, at: JsonPath, isError = false): void {
    const command = this.waiting.get(id)?.shift();
    const parts = listAt(this.request, ...at);
    const isOneText = parts.length === 1 && /^(input_)?text$/.test(textAt(parts[0], 'type') ?? '');
    const path = isOneText ? [...at, 0, 'text'] : at;
    const text = textAt(this.request, ...path);
    if (command && text) this.results.push({ path, command, text, isError });
  }
}

const WALKS: Record<Dialect, (request: unknown, history: History) => void> = {
  messages(request, history) {
    for (const [block, path] of blocksOf(request, 'messages', 'content')) {
      const type = textAt(block, 'type');
      if (type === 'tool_use') history.call(valueAt(block, 'id'), textAt(block, 'name'), valueAt(block, 'input'));
      else if (type === 'tool_result') {
        history.result(valueAt(block, 'tool_use_id'), [...path, 'content'], valueAt(block, 'is_error') === true);
      }
    }
  },
  chat(request, history) {
    for (const [at, message] of listAt(request, 'messages').entries()) {
      for (const call of listAt(message, 'tool_calls')) {
        const input = parseJson(textAt(call, 'function', 'arguments'));
        history.call(valueAt(call, 'id'), textAt(call, 'function', 'name'), input);
      }
      if (valueAt(message, 'role') === 'tool') {
        history.result(valueAt(message, 'tool_call_id'), ['messages', at, 'content']);
      }
    }
  },
  responses(request, history) {
    for (const [at, item] of listAt(request, 'input').entries()) {
      const [type, id] = [textAt(item, 'type'), valueAt(item, 'call_id')];
      if (type === 'function_call') history.call(id, textAt(item, 'name'), parseJson(textAt(item, 'arguments')));
      else if (type === 'local_shell_call') history.call(id, 'shell', valueAt(item, 'action'));
      else if (type === 'function_call_output') history.result(id, ['input', at, 'output']);
    }
  },
  gemini(request, history) {
    const idOf = (part: unknown): unknown => valueAt(part, 'id') ?? valueAt(part, 'name');
    for (const [part, path] of blocksOf(request, 'contents', 'parts')) {
      const [call, result] = [valueAt(part, 'functionCall'), valueAt(part, 'functionResponse')];
      if (call) history.call(idOf(call), textAt(call, 'name'), valueAt(call, 'args'));
      else if (result) history.result(idOf(result), [...path, 'functionResponse', 'response', 'output']);
    }
  },
};

function blocksOf(request: unknown, turns: string, blocks: string): [unknown, JsonPath][] {
  return listAt(request, turns).flatMap((turn, at) =>
    listAt(turn, blocks).map((block, place): [unknown, JsonPath] => [block, [turns, at, blocks, place]]),
  );
}

function commandOf(input: unknown): string | undefined {
  const words = listAt(input, 'command');
  if (words.length === 0) return textAt(input, 'command') ?? textAt(input, 'cmd');
  if (!words.every((word) => typeof word === 'string')) return undefined;
  if (words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0]) && /^-l?c$/.test(words[1])) return words[2];
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
}
