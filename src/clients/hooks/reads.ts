import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { StatePaths } from '../../config/paths.ts';
import { Holdings } from '../../context/holdings.ts';
import { deferEvent } from '../../ledger/deferred.ts';
import { maskSecrets } from '../../support/secrets.ts';
import type { Handler, HookEvent } from './event.ts';

/** The end of a reply's heading, or the field of its structured form. */
const VERSION = /(?:, |"version":")(v\d{12})(?:$|")/m;
const COLLAPSED = /^unchanged$|, changes only, v\d{12}$|"mode":"(?:unchanged|diff)"/m;
/** The host may save a longer reply to a file and show the model only its start. */
const MAX_SHOWN_CHARACTERS = 40_000;

/** Adds the version that this context got for the same request, so that the server sends only what has changed. */
export const beforeRead: Handler = (event, paths) => {
  const input = event.tool_input;
  const known = input.known == null && heldVersion(event, paths);
  return known ? { updatedInput: { ...input, known } } : undefined;
};

export const afterRead: Handler = (event, paths) => {
  const text = textOf(event.tool_response);
  if (text.length > MAX_SHOWN_CHARACTERS) return undefined;
  const { known, path } = event.tool_input;
  const isCollapsed = !!known && COLLAPSED.test(text);
  // A version that the agent gave by itself may be one that it remembers from a summary.
  const isProven = !isCollapsed || known === heldVersion(event, paths);
  const version = VERSION.exec(text)?.[1] ?? (isCollapsed && `${known}`);
  if (isProven && version) holdingsOf(event, paths)?.add({ key: keyOf(event), path: `${path}`, version });
  if (!isCollapsed) return undefined;
  return { additionalContext: 'Compared with your earlier read. If you no longer have that, pass known="none".' };
};

/** Where the host reads a file that Pith had cut, the ledger takes the saving back. The read itself is not touched. */
export const afterNativeRead: Handler = (event, paths) => {
  const file = event.tool_input.file_path as string;
  const content = (event.tool_response as { file?: { content?: string } }).file?.content;
  const holdings = holdingsOf(event, paths)?.list();
  if (!content || !holdings?.some(({ path }) => basename(path) === basename(file))) return undefined;
  const rereads = process.getBuiltinModule('node:crypto').hash('sha256', readFileSync(file));
  deferEvent(paths, { kind: 'tool', name: 'Read', sentText: maskSecrets(content), rereads });
  return undefined;
};

export const forgetReads: Handler = (event, paths) => void holdingsOf(event, paths)?.forgetConversation();

function heldVersion(event: HookEvent, paths: StatePaths): string | undefined {
  const wanted = keyOf(event);
  return holdingsOf(event, paths)
    ?.list()
    .find(({ key }) => key === wanted)?.version;
}

function holdingsOf({ session_id, agent_id, prompt_id }: HookEvent, paths: StatePaths): Holdings | undefined {
  return session_id ? new Holdings(paths, { conversation: session_id, agent: agent_id, turn: prompt_id }) : undefined;
}

function keyOf({ tool_input: input }: HookEvent): string {
  const names = Object.keys(input).filter((name) => name !== 'known');
  return JSON.stringify(input, names.sort());
}

function textOf(response: unknown): string {
  if (typeof response === 'string') return response;
  const blocks = (response as { content?: unknown }).content ?? response;
  return Array.isArray(blocks) ? blocks.map(({ text }: { text?: string }) => text ?? '').join('\n') : '';
}
