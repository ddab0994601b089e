import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { StatePaths } from '../../config/paths.ts';
import { askForTag, Holdings, REPLY_TAG, receiptOf } from '../../context/holdings.ts';
import { deferEvent } from '../../ledger/deferred.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { isSecretFile } from '../../workspace/secret-files.ts';
import { type Handler, type HookEvent, READ_TOOL } from './event.ts';

interface NativeRead {
  content?: string;
  startLine?: number;
}

/** The end of a reply's heading, or the field of its structured form. */
const VERSION = /(?:, |"version":")(v\d{12})(?:$|")/m;
const COLLAPSED = /^unchanged$|, changes only, v\d{12}$|"mode":"(?:unchanged|diff)"/m;
/** The host may save a longer reply to a file and show the model only its start. */
const MAX_SHOWN_CHARACTERS = 40_000;

/**
 * Tells the server what this context holds: the receipts of what it got, and for a repeated read the version that it
 * got. An agent that passes `known` speaks for itself.
 */
export const beforeQuote: Handler = (event, paths) => {
  const { held: claimed, ...input } = event.tool_input;
  const holdings = input.known == null ? holdingsOf(event, paths) : undefined;
  const known = holdings && heldVersion(event, holdings);
  // Where the host does not name the prompt, a rewind would go unseen.
  const provable = event.prompt_id ? holdings : undefined;
  const held = provable?.areProofsTaken ? provable.proofs() : undefined;
  const updatedInput = { ...input, ...(known && { known }), ...(held && { held }) };
  if (provable && !held) askForTag(paths, updatedInput);
  return known || held || claimed !== undefined ? { updatedInput } : undefined;
};

export const afterQuote: Handler = (event, paths) => {
  const text = textOf(event.tool_response);
  const holdings = holdingsOf(event, paths);
  if (text.length > MAX_SHOWN_CHARACTERS) return undefined;
  const { known, path, held } = event.tool_input;
  const isCollapsed = !!known && COLLAPSED.test(text);
  // A version that the agent gave by itself may be one that it remembers from a summary.
  const isProven = !isCollapsed || (holdings && known === heldVersion(event, holdings));
  const version = event.tool_name === READ_TOOL && (VERSION.exec(text)?.[1] ?? (isCollapsed && `${known}`));
  const holding = { key: keyOf(event), ...(version && { path: `${path}`, version }) };
  const proof = REPLY_TAG.test(text) ? receiptOf(text) : undefined;
  if (isProven && (version || held || proof)) holdings?.add({ ...holding, proof });
  if (!isCollapsed) return undefined;
  return { additionalContext: 'Compared with your earlier read. If you no longer have that, pass known="none".' };
};

/** The host's own read is not touched. Its lines are held, and where Pith had cut the file the ledger takes the saving back. */
export const afterNativeRead: Handler = (event, paths) => {
  const file = event.tool_input.file_path as string;
  const { content, startLine } = (event.tool_response as { file?: NativeRead }).file ?? {};
  const holdings = holdingsOf(event, paths);
  if (!content || !holdings || isSecretFile(file.replaceAll('\\', '/'))) return undefined;
  const isShown = startLine && content.length <= MAX_SHOWN_CHARACTERS;
  holdings.add({
    key: file,
    proof: isShown
      ? [receiptOf(content), file, startLine, startLine + content.trimEnd().split('\n').length - 1]
      : undefined,
  });
  if (!holdings.list().some(({ path }) => path && basename(path) === basename(file))) return undefined;
  const rereads = process.getBuiltinModule('node:crypto').hash('sha256', readFileSync(file));
  deferEvent(paths, { kind: 'tool', name: 'Read', sentText: maskSecrets(content), rereads });
  return undefined;
};

export const forgetReads: Handler = (event, paths) => void holdingsOf(event, paths)?.forgetConversation();

function heldVersion(event: HookEvent, holdings: Holdings): string | undefined {
  if (event.tool_name !== READ_TOOL) return undefined;
  const wanted = keyOf(event);
  return holdings.list().find(({ key }) => key === wanted)?.version;
}

function holdingsOf({ session_id, agent_id, prompt_id }: HookEvent, paths: StatePaths): Holdings | undefined {
  return session_id ? new Holdings(paths, { conversation: session_id, agent: agent_id, turn: prompt_id }) : undefined;
}

/** Only a read is looked up by its request, and a pack's may be a whole bug report. */
function keyOf({ tool_name: tool, tool_input: input }: HookEvent): string {
  if (tool !== READ_TOOL) return `${tool}`;
  const names = Object.keys(input).filter((name) => name !== 'known' && name !== 'held');
  return JSON.stringify(input, names.sort());
}

function textOf(response: unknown): string {
  if (typeof response === 'string') return response;
  const blocks = (response as { content?: unknown }).content ?? response;
  return Array.isArray(blocks) ? blocks.map(({ text }: { text?: string }) => text ?? '').join('\n') : '';
}
