import type * as z from 'zod';
import type { Config } from '../config/schema.ts';
import { takeTagRequest } from '../context/holdings.ts';
import { StaleSnapshot } from '../index/content-reader.ts';
import { hasMemory } from '../memory/store.ts';
import { asPithError, messageOf, PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';
import { tokenCounter } from '../tokens/count.ts';
import { Call } from './call.ts';
import { forwardedCall } from './discovery/tools.ts';
import type { Engine } from './engine.ts';
import type { Draft, Operation, View } from './operation.ts';
import { PROFILES } from './parameters.ts';
import { findOperation } from './registry.ts';
import { type Annotation, errorReply, fitReply, type Reply } from './reply.ts';
import type { Session } from './session.ts';
import { STAGES } from './stages.ts';

const MAX_ATTEMPTS = 4;
const MAX_ERROR_LENGTH = 1500;
const COMMON_ARGUMENTS = new Set(['agent_id', 'held']);

/** The one way in for every surface. A failure comes back as a reply, never as an exception. */
export function callOperation(
  engine: Engine,
  session: Session,
  name: string,
  args: Record<string, unknown>,
): Promise<Reply> {
  return replyOrError(undefined, () => {
    const [tool, toolArgs] = forwardedCall(name, args);
    const operation = findOperation(tool);
    const call = new Call(engine, session, configFor(engine, operation), operation, toolArgs);
    const from = (stage: number): Promise<Reply> =>
      replyOrError(call, () => (stage < STAGES.length ? STAGES[stage](call, () => from(stage + 1)) : execute(call)));
    return from(0);
  });
}

function configFor({ configFile }: Engine, { name }: Operation): Config {
  return name === 'diagnose' ? configFile.currentOrDefaults() : configFile.current();
}

async function execute(call: Call): Promise<Reply> {
  const input = checkedInput(call);
  if (typeof input.max_tokens === 'number') call.budget = Math.min(call.budget, input.max_tokens);
  if (isHooked(call)) call.deduplication = await (await import('./deduplication.ts')).Deduplication.of(call);
  for (let attempt = 1; ; attempt++) {
    try {
      warnOfIgnoredName(call);
      const [result, countTokens] = await Promise.all([call.operation.run(input, call), tokenCounter()]);
      const draft = 'render' in result ? result : { parts: 0, render: (): View => result };
      return fitReply(call, draft, countTokens, await annotations(call, draft));
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !call.prepareRetry(error)) throw error;
    }
  }
}

function isHooked({ args, operation, engine }: Call): boolean {
  return args.held != null || (!!operation.quotesRepository && takeTagRequest(engine.paths, args));
}

function warnOfIgnoredName({ operation, args, session, warnings }: Call): void {
  const { agentId } = session.identity;
  if (!agentId || operation.toolset === 'admin' || (args.agent_id ?? agentId) === agentId) return;
  warnings.set('agent_id_ignored', `PITH_AGENT_ID names you ${agentId}, and an argument cannot change that.`);
}

/** Facts, markers and locks on the code in a reply. A fault in memory must not take the code tools down with it. */
async function annotations(call: Call, draft: Draft): Promise<Annotation[]> {
  if (!call.operation.quotesRepository || !hasMemory(call.engine.paths)) return [];
  const { annotationsFor } = await import('./memory/annotations.ts');
  try {
    return await annotationsFor(call, () => draft.render(draft.parts));
  } catch (error) {
    // An edit since the reply was drafted runs the call again.
    if (error instanceof StaleSnapshot) throw error;
    call.warnings.set(
      'memory_unavailable',
      `Saved facts and markers could not be read: ${clip(messageOf(error), 200)}`,
    );
    return [];
  }
}

function sizeOf(args: object): number {
  try {
    return Buffer.byteLength(JSON.stringify(args));
  } catch {
    throw new PithError('request_too_large', 'The request is nested too deeply.');
  }
}

function checkedInput({ operation, args, config }: Call): Record<string, unknown> {
  const bytes = sizeOf(args);
  if (bytes > config.server.max_request_bytes) {
    throw new PithError(
      'request_too_large',
      `The request has ${bytes} bytes; the limit is ${config.server.max_request_bytes} (server.max_request_bytes).`,
    );
  }
  const shape: Record<string, z.ZodType | undefined> = operation.input.shape;
  const unknown = Object.keys(args).find((key) => !COMMON_ARGUMENTS.has(key) && !Object.hasOwn(shape, key));
  if (unknown !== undefined) {
    throw new PithError(
      'invalid_argument',
      `${operation.name} has no parameter "${clip(unknown, 60)}". It takes: ${Object.keys(shape).join(', ')}.`,
    );
  }
  const profile = Object.entries(PROFILES[args.profile as keyof typeof PROFILES] ?? {});
  const presets = profile.filter(([key, value]) => shape[key]?.safeParse(value).success);
  // Some clients send null for every parameter that they leave out.
  const given = Object.entries(args).filter(
    ([key, value]) => value !== undefined && (value !== null || shape[key]?.safeParse(null).success),
  );
  const input = Object.fromEntries([...presets, ...given]);
  const result = operation.input.safeParse(input);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => {
    const isMissing = path.length === 1 && !(path[0] in input);
    return [path.join('.'), isMissing ? 'is required' : message].filter(Boolean).join(': ');
  });
  throw new PithError('invalid_argument', causes.join('; '));
}

async function replyOrError(call: Call | undefined, work: () => Promise<Reply>): Promise<Reply> {
  try {
    return await work();
  } catch (error) {
    let { code, message } = asPithError(error);
    for (const { root, id } of call?.touched ?? []) message = message.replaceAll(root, `<${id}>`);
    if (code === 'internal_error' && call?.session.signal?.aborted) code = 'cancelled';
    return errorReply(new PithError(code, clip(message, MAX_ERROR_LENGTH)), await tokenCounter());
  }
}
