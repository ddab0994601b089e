import type { Config } from '../config/schema.ts';
import { codeOf, messageOf } from '../support/error.ts';
import { fenceUntrusted } from '../support/fence.ts';
import { parseJson } from '../support/json.ts';
import { maskSecrets } from '../support/secrets.ts';
import type { CountTokens } from '../tokens/count.ts';
import { condense } from './condense.ts';
import { extractiveSummary, sourceCaveats } from './extractive.ts';
import type { Material } from './material.ts';
import { Ollama, pickModel, thisMachine, unavailable } from './ollama.ts';
import type { Summary } from './summary.ts';
import { modelSummary, type Verified, verify } from './verify.ts';

export interface SummaryOptions {
  settings: Config['summary'];
  maxTokens: number;
  countTokens: CountTokens;
  signal?: AbortSignal;
}

export interface Outcome extends Summary {
  backend: 'ollama_gpu' | 'ollama_cpu' | 'heuristic_fallback';
  model?: string;
  fallbackReason?: string;
  /** The share of the source that the backend read. */
  retention: number;
  removed: number;
}

const SOURCE_TOKENS = 3000;
// Fixed, because a change makes Ollama load the model again. The model's own tokenizer may count more than ours.
const CONTEXT_TOKENS = 8192;
const MAX_OUTPUT_TOKENS = 2048;
const TOKENS_PER_SYMBOL = 100;
const LOAD_MS = 30_000;
const MS_PER_INPUT_TOKEN = 30;
const MS_PER_OUTPUT_TOKEN = 100;
// Node's fetch gives up after five minutes.
const MAX_TIME_MS = 295_000;

const SYSTEM = `You summarise source text for a programmer. Reply with JSON.
intent_alignment: one or two sentences on what the text does about the programmer's intent.
analyzed_symbols: the functions and classes that matter to the intent. name is spelled as in the text. responsibility is one short sentence. constraints are lines copied exactly from that symbol which check or limit something; leave it empty if there are none.
technical_caveats: risks that the text shows, if any.
Name nothing that is not in the text. A line holding only … marks a part left out.`;

/** By a local model where one can be used and its answer holds up. Else by extraction, with the reason. */
export async function summarize(material: Material, options: SummaryOptions): Promise<Outcome> {
  const extracted = extractiveSummary(material);
  try {
    if (options.settings.backend === 'heuristic') throw unavailable('chosen');
    return await summarizeByModel(material, extracted, options);
  } catch (error) {
    if (codeOf(error) !== 'model_unavailable') throw error;
    return { ...extracted, backend: 'heuristic_fallback', fallbackReason: messageOf(error), retention: 1, removed: 0 };
  }
}

async function summarizeByModel(material: Material, extracted: Summary, options: SummaryOptions): Promise<Outcome> {
  const { settings, maxTokens, countTokens, signal } = options;
  const ollama = new Ollama(settings.ollama_url ?? (process.env.OLLAMA_HOST?.trim() || undefined), signal);
  const installed = await ollama.models('tags');
  // This list only refines the choice and the label, so a server without it is still of use.
  const loadedModels = (): ReturnType<Ollama['models']> => ollama.models('ps').catch(() => []);
  const model = pickModel(installed, await loadedModels(), thisMachine(), settings.model);

  const { text, retention } = condense(material, SOURCE_TOKENS, countTokens);
  const { intent, targets } = material;
  const asked = [`Intent: ${intent || 'an overview'}`, ...(targets.length ? [`Cover: ${targets.join(', ')}`] : [])];
  const prompt = `${fenceUntrusted(text)}\n\n${maskSecrets(asked.join('\n'))}`;
  // JSON takes more tokens than the reply made from it, and JSON that is cut off is worth nothing.
  const outputTokens = Math.min(MAX_OUTPUT_TOKENS, 256 + 2 * maxTokens);
  const schema = answerSchema(Math.max(2, Math.floor(Math.min(maxTokens, MAX_OUTPUT_TOKENS / 2) / TOKENS_PER_SYMBOL)));
  const timeMs = LOAD_MS + MS_PER_INPUT_TOKEN * countTokens(prompt) + MS_PER_OUTPUT_TOKEN * outputTokens;
  const chat = { model, system: SYSTEM, prompt, schema, contextTokens: CONTEXT_TOKENS, outputTokens };
  const answer = await ollama.chat(chat, Math.ceil(Math.min(MAX_TIME_MS, timeMs * settings.time_limit_factor)));

  const verified = verifiedAnswer(material, answer);
  const isTarget = (line: number, name: string): boolean =>
    targets.some((target) => target === name || material.symbolsNamed(target).some((fact) => fact.line === line));
  const overlooked = extracted.symbols.filter(
    ({ line, name }) => isTarget(line, name) && !verified.symbols.some((symbol) => symbol.line === line),
  );
  const isOnGpu = (await loadedModels()).some(({ name, size_vram }) => name === model && size_vram > 0);
  return {
    intentAlignment: verified.intentAlignment || extracted.intentAlignment,
    symbols: [...overlooked, ...verified.symbols],
    caveats: [...sourceCaveats(material), ...verified.caveats],
    excerpts: [],
    backend: isOnGpu ? 'ollama_gpu' : 'ollama_cpu',
    model,
    retention,
    removed: verified.removed,
  };
}

function verifiedAnswer(material: Material, answer: string): Verified {
  const parsed = modelSummary.safeParse(parseJson(answer)).data;
  if (!parsed) throw unavailable('the model did not return the JSON asked for');
  // A small model may hand the instructions back as its answer.
  if (SYSTEM.toLowerCase().includes(parsed.intent_alignment.trim().toLowerCase())) parsed.intent_alignment = '';
  const verified = verify(material, parsed);
  const isSound = material.ranked.length ? verified.symbols.length > 0 : verified.intentAlignment !== '';
  if (!isSound) throw unavailable("the source did not bear out the model's answer");
  return verified;
}

/** The limits keep a small model from running on until its output is cut off. */
function answerSchema(maxSymbols: number): object {
  const text = (maxLength: number): object => ({ type: 'string', maxLength });
  const list = (items: object, maxItems: number): object => ({ type: 'array', items, maxItems });
  const record = (properties: object): object => ({ type: 'object', properties, required: Object.keys(properties) });
  const symbol = record({ name: text(80), responsibility: text(200), constraints: list(text(160), 2) });
  return record({
    intent_alignment: text(400),
    analyzed_symbols: list(symbol, maxSymbols),
    technical_caveats: list(text(200), 3),
  });
}
