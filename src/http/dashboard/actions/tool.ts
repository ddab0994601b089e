import * as z from 'zod';
import { callOperation } from '../../../operations/pipeline.ts';
import type { Reply } from '../../../operations/reply.ts';
import { PithError } from '../../../support/error.ts';
import { type Context, slowAction } from '../action.ts';

const TOOLS = [
  'search_source',
  'pack_context',
  'read_source',
  'get_impact_slice',
  'get_repo_map',
  'get_index_status',
  'reindex',
] as const;

export const tool = slowAction(
  z.object({ name: z.enum(TOOLS), args: z.record(z.string(), z.unknown()) }),
  ({ name, args }, context) => callTool(context, name, args),
);

export async function callTool(
  { engine, session }: Context,
  name: string,
  args: Record<string, unknown>,
): Promise<Pick<Reply, 'text' | 'structured' | 'tokens'>> {
  const { text, structured, tokens, isError } = await callOperation(engine, session, name, args);
  if (!isError) return { text, structured, tokens };
  const { code, message } = structured.error as PithError;
  throw new PithError(code, message);
}
