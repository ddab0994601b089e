import { availableParallelism, freemem, totalmem } from 'node:os';
import * as z from 'zod';
import { messageOf, PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';

export interface Machine {
  cores: number;
  /** The bytes that a model may take. */
  memory: number;
}

export interface Chat {
  model: string;
  system: string;
  prompt: string;
  schema: object;
  contextTokens: number;
  outputTokens: number;
}

const listedModel = z.object({
  name: z.string(),
  size: z.number().default(0),
  size_vram: z.number().default(0),
  remote_host: z.string().nullish(),
  remote_model: z.string().nullish(),
});
const modelList = z.object({ models: z.array(listedModel).nullish() });
const chatReply = z.object({ message: z.object({ content: z.string() }), done_reason: z.string().optional() });

export type ListedModel = z.output<typeof listedModel>;

/** Larger first. Each model is followed by its short name in Ollama's library. */
const DEFAULT_MODELS = [
  ['qwen2.5-coder:7b-instruct-q4_K_M', 'qwen2.5-coder:7b', 'qwen2.5-coder:latest'],
  ['qwen2.5-coder:1.5b-instruct-q4_K_M', 'qwen2.5-coder:1.5b-instruct', 'qwen2.5-coder:1.5b'],
];
const DEFAULT_PORT = '11434';
const PROBE_TIMEOUT_MS = 3000;
const FEW_CORES = 4;
const MEMORY_PER_BYTE = 1.2;
const CONTEXT_MEMORY = 512 * 2 ** 20;

/** A reason to use the extractive summary instead. */
export function unavailable(reason: string): PithError {
  return new PithError('model_unavailable', reason);
}

export function thisMachine(): Machine {
  // macOS counts its file cache as used, so its free memory says little.
  const free = process.platform === 'darwin' ? totalmem() / 2 : freemem();
  return { cores: availableParallelism(), memory: Math.min(free, process.constrainedMemory() || Infinity) };
}

/** The best installed model that runs here and that the machine can carry. */
export function pickModel(installed: ListedModel[], loaded: ListedModel[], machine: Machine, wanted?: string): string {
  const groups = wanted ? [[wanted, `${wanted}:latest`]] : DEFAULT_MODELS;
  const named = (name: string): ListedModel[] =>
    installed.filter((model) => model.name.toLowerCase() === name.toLowerCase());
  const present = groups.flat().flatMap(named);
  if (present.length === 0) throw unavailable(`Ollama lacks the model; run: ollama pull ${groups[0][0]}`);
  const local = present.filter(
    ({ name, remote_host, remote_model }) => !remote_host && !remote_model && !/[:-]cloud$/.test(name),
  );
  if (local.length === 0) throw unavailable(`${present[0].name} is a remote model`);
  const running = ({ name }: ListedModel): ListedModel | undefined => loaded.find((model) => model.name === name);
  const carried = local.filter(
    (model) => running(model) || model.size * MEMORY_PER_BYTE + CONTEXT_MEMORY <= machine.memory,
  );
  if (carried.length === 0) throw unavailable(`too little free memory for ${local.at(-1)?.name}`);
  const isSlow = machine.cores <= FEW_CORES && !loaded.some(({ size_vram }) => size_vram > 0);
  return (isSlow ? carried.toSorted((a, b) => a.size - b.size) : carried)[0].name;
}

/** An Ollama on this machine. Any other address is refused, and so is a redirect. */
export class Ollama {
  private readonly base: URL;

  /** `address` is a URL, or `host:port` as in `OLLAMA_HOST`. */
  constructor(
    address = '127.0.0.1',
    private readonly signal?: AbortSignal,
  ) {
    const hasScheme = address.includes('://');
    const url = hasScheme ? address : `http://${address.replace(/^(?=:\d)/, '127.0.0.1')}`;
    if (!URL.canParse(url)) throw unavailable('the address of Ollama is not a URL');
    this.base = new URL(url);
    if (!hasScheme && !/:\d+\/?$/.test(address)) this.base.port = DEFAULT_PORT;
    // Servers are told to listen on these; a client reaches them on loopback.
    if (['0.0.0.0', '[::]'].includes(this.base.hostname)) this.base.hostname = '127.0.0.1';
    if (!/^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(this.base.hostname)) {
      throw unavailable(`the Ollama at ${this.base.host} is not on this machine`);
    }
  }

  async models(which: 'tags' | 'ps'): Promise<ListedModel[]> {
    return (await this.fetch(which, modelList, PROBE_TIMEOUT_MS)).models ?? [];
  }

  async chat({ model, system, prompt, schema, contextTokens, outputTokens }: Chat, timeoutMs: number): Promise<string> {
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: prompt },
    ];
    const num_thread = Math.max(1, availableParallelism() - 1);
    const options = { temperature: 0, seed: 0, num_ctx: contextTokens, num_predict: outputTokens, num_thread };
    const body = { model, messages, format: schema, stream: false, think: false, options };
    const { message, done_reason } = await this.fetch('chat', chatReply, timeoutMs, body);
    if (done_reason === 'length') throw unavailable('the model did not finish within its output limit');
    return message.content;
  }

  private async fetch<Reply>(route: string, shape: z.ZodType<Reply>, timeoutMs: number, body?: object): Promise<Reply> {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(new URL(`/api/${route}`, this.base), {
        ...(body && { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
        redirect: 'manual',
        signal: this.signal ? AbortSignal.any([this.signal, timeout]) : timeout,
      });
      const text = await response.text();
      if (!response.ok) throw unavailable(`Ollama answered ${response.status} ${clip(text, 100)}`.trim());
      return shape.parse(JSON.parse(text));
    } catch (error) {
      if (this.signal?.aborted) throw new PithError('cancelled', 'The summary was cancelled.');
      if (error instanceof PithError) throw error;
      if (timeout.aborted) throw unavailable(`Ollama did not answer in ${Math.ceil(timeoutMs / 1000)} s`);
      const isUnreachable = error instanceof TypeError;
      throw unavailable(
        isUnreachable ? 'Ollama is not reachable' : `Ollama's reply is malformed (${clip(messageOf(error), 40)})`,
      );
    }
  }
}
