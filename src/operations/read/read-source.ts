import * as z from 'zod';
import { MODE_LIST, parseMode } from '../../context/modes.ts';
import { PithError } from '../../support/error.ts';
import type { Call } from '../call.ts';
import { type Draft, defineOperation, type View } from '../operation.ts';
import { MAX_QUERY_LENGTH, pathText, retrievalParameters } from '../parameters.ts';

const input = z.object({
  path: pathText,
  mode: z.string().max(100).optional().describe(MODE_LIST),
  query: z.string().max(MAX_QUERY_LENGTH).optional(),
  known: z.string().max(100).optional().describe('Version you still hold: get only changes'),
  include_private: z.boolean().optional().describe('List private symbols in mode signatures'),
  ...retrievalParameters(0),
  max_tokens: z.int().min(1).optional().describe('Token budget; default: the most that the server allows'),
});

export const readSource = defineOperation({
  name: 'read_source',
  command: 'read',
  toolset: 'core',
  description:
    'Read a file: small ones whole, large ones as a map, or the parts that matter for query. Lists a folder.',
  purpose:
    'Open a file, view it, cat, print or display the contents of a file such as a README or config. What is in ' +
    'it, what does it contain or say? See its whole text, a range of lines, its top or end, or only the diff ' +
    'since I last read it.',
  followups: ['inspect_symbol'],
  input,
  advertised: ['path', 'mode', 'query', 'known', 'repo_id'],
  positional: 'path',
  quotesRepository: true,
  run: read,
});

export const getFileSkeleton = defineOperation({
  name: 'get_file_skeleton',
  toolset: 'navigate',
  description: "A file's signatures with their line spans.",
  purpose:
    'Outline a file, as a table of contents: the structure of one file, which classes, functions and methods are ' +
    'in the file, what it declares, defines or exports, its public API. Just the headers and declarations, ' +
    'without bodies.',
  followups: ['read_source', 'inspect_symbol'],
  input: input.omit({ query: true }),
  advertised: ['path', 'include_private', 'repo_id'],
  quotesRepository: true,
  run: (args, call) => read({ ...args, mode: args.mode ?? 'signatures' }, call),
});

async function read(args: z.output<typeof input>, call: Call): Promise<Draft | View> {
  // Other replies name places as `path:12-40`, compilers as `path:12:5`, and callers pass them on.
  const [, path = args.path, lines] = /^(?!sh:\d+$)(sh:\d+|.+?):(\d+(?:-\d+)?)(?::\d+)?$/.exec(args.path) ?? [];
  const request = parseMode(lines && (args.mode || 'auto') === 'auto' ? `lines:${lines}` : args.mode || 'auto');
  const query = args.query?.trim() || undefined;
  if (request.mode === 'task' && !query) throw new PithError('invalid_argument', 'query: is required in mode task');
  const [{ locate }, { readDocument }] = await Promise.all([import('./locate.ts'), import('./read.ts')]);
  const located = await locate(call, path, args.repo_id, { mayBeDeleted: request.mode === 'diff' });
  if ('folder' in located) {
    const { folderDraft } = await import('./folder.ts');
    return folderDraft(await call.open(args.repo_id), located.folder, request.skip);
  }
  return readDocument(call, located, {
    ...(located.lines && request.mode === 'auto' ? parseMode(`lines:${located.lines}`) : request),
    query,
    known: args.known?.trim(),
    includePrivate: args.include_private,
  });
}
