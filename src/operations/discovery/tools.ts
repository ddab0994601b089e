import * as z from 'zod';
import { PithError } from '../../support/error.ts';
import { parseJson } from '../../support/json.ts';
import { clip } from '../../support/text.ts';
import type { Call } from '../call.ts';
import {
  defineOperation,
  GUARDED_TOOLSETS,
  isReachable,
  OPEN_TOOLSETS,
  type Operation,
  refuseUnreachable,
} from '../operation.ts';
import { pagedList } from '../paged-list.ts';
import { offset, queryText } from '../parameters.ts';
import { fullSchema, type JsonSchema } from '../schema.ts';

const toolName = z.string().min(1).max(128);

export const listAvailableTools = defineOperation({
  name: 'list_available_tools',
  command: 'tools',
  toolset: 'discovery',
  description: 'List every tool, including those that only call_tool reaches.',
  purpose:
    'What tools are there, what tools do you have, what can you do? A catalogue or inventory of all tools, ' +
    'commands, capabilities and features that this server offers, provides or supports, by category.',
  followups: ['get_tool_schema', 'call_tool'],
  input: z.object({ category: z.enum([...OPEN_TOOLSETS, ...GUARDED_TOOLSETS]).optional(), offset }),
  advertised: ['category'],
  async run({ category, offset }, call) {
    const all = await reachableTools(call);
    return pagedList(
      all.filter(({ toolset }) => (category ?? toolset) === toolset),
      offset,
      {
        noun: 'tools',
        empty: `The set ${category} is off. It exists only when the server is started with --tools ${category}.`,
        line: ({ name, toolset, description }) => `${name} (${toolset}): ${description}`,
        row: (operation) => toolData(operation, all, call),
      },
    );
  },
});

export const searchTools = defineOperation({
  name: 'search_tools',
  toolset: 'discovery',
  description: 'Find the right tool for a job described in plain words.',
  purpose:
    'Which tool should I use, is there a tool for this or a tool that can do it? Find a tool: suggest, recommend ' +
    'or look for the best, most suitable tool to help with a goal.',
  followups: ['get_tool_schema', 'call_tool'],
  input: z.object({ query: queryText.describe('What you want to do'), limit: z.int().min(1).max(50).default(3) }),
  positional: 'query',
  async run({ query, limit }, call) {
    const [all, { rankTools }] = await Promise.all([reachableTools(call), import('./tool-ranking.ts')]);
    return pagedList(rankTools(all, query).slice(0, limit), 0, {
      noun: 'tools',
      empty: 'No tool matches those words. list_available_tools has them all.',
      line: ({ operation }) =>
        [`${signature(operation)}: ${operation.description}`, ...orderLines(operation, all)].join('\n  '),
      row: ({ operation, score }) => ({ ...toolData(operation, all, call), score: Number(score.toFixed(3)) }),
    });
  },
});

export const getToolSchema = defineOperation({
  name: 'get_tool_schema',
  toolset: 'discovery',
  description: "All of a tool's parameters, rare ones included.",
  purpose:
    'Usage, documentation and help for one tool: what parameters, which arguments, options, inputs or fields does ' +
    'the tool take, accept, expect or require, with their types and defaults? How do I call it?',
  prerequisites: ['search_tools'],
  followups: ['call_tool'],
  input: z.object({ tool_name: toolName }),
  async run({ tool_name }, call) {
    const [all, { findOperation }] = await Promise.all([reachableTools(call), import('../registry.ts')]);
    const operation = findOperation(tool_name);
    if (!all.includes(operation)) refuseUnreachable(operation, call.session.toolsets);
    const schema = fullSchema(operation);
    const parameters = Object.entries(schema.properties).map(
      ([name, inner]) => ` ${name}${schema.required?.includes(name) ? '' : '?'}: ${parameterText(inner)}`,
    );
    return {
      text: [`${operation.name}: ${operation.description}`, ...parameters, ...orderLines(operation, all)].join('\n'),
      data: { ...toolData(operation, all, call), input_schema: schema },
    };
  },
});

const callInput = z.object({
  tool_name: toolName,
  // Some models send an object without declared properties as a string.
  arguments: z.preprocess((value) => parsedIfText(value) ?? {}, z.record(z.string(), z.unknown())).optional(),
  agent_id: z.unknown().optional().describe('Passed on to the tool'),
});

export const callTool = defineOperation({
  name: 'call_tool',
  toolset: 'discovery',
  description: 'Run a tool that is not in your list.',
  purpose:
    'Invoke a tool, execute or dispatch an unlisted or hidden tool by name, indirectly, passing these JSON ' +
    'arguments.',
  prerequisites: ['get_tool_schema'],
  input: callInput,
  advertised: ['tool_name', 'arguments'],
  mutates: true,
  // The pipeline has replaced every well-formed call by the one that it names, so only this case is left.
  run({ tool_name }) {
    throw new PithError('invalid_argument', `tool_name: must be another tool than ${clip(tool_name, 60)}`);
  },
});

/** The call that a `call_tool` request stands for. It then meets the same policy, ledger and audit as a direct one. */
export function forwardedCall(
  name: string,
  args: Record<string, unknown>,
): [name: string, args: Record<string, unknown>] {
  const request = name === callTool.name ? callInput.strict().safeParse(args).data : undefined;
  if (!request || request.tool_name === name) return [name, args];
  return [
    request.tool_name,
    { ...(request.agent_id !== undefined && { agent_id: request.agent_id }), ...request.arguments },
  ];
}

function parsedIfText(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJson(value) : undefined;
  return parsed === undefined ? value : parsed;
}

async function reachableTools({ session }: Call): Promise<Operation[]> {
  const { OPERATIONS } = await import('../registry.ts');
  // On the command line, any tool can be named.
  return OPERATIONS.filter((operation) => session.surface === 'cli' || isReachable(operation, session.toolsets));
}

function toolData(operation: Operation, all: Operation[], { session }: Call): Record<string, unknown> {
  const { name, toolset, description, mutates, prerequisites, followups } = operation;
  return {
    name,
    category: toolset,
    description,
    listed: session.toolsets.has(toolset),
    read_only: !mutates,
    prerequisites: among(all, prerequisites),
    recommended_followups: among(all, followups),
  };
}

function orderLines({ prerequisites, followups }: Operation, all: Operation[]): string[] {
  const lists = Object.entries({ Before: among(all, prerequisites), After: among(all, followups) });
  const line = lists.flatMap(([label, names]) => (names.length ? [`${label}: ${names.join(', ')}.`] : [])).join(' ');
  return line ? [line] : [];
}

function among(all: Operation[], names: string[] = []): string[] {
  return names.filter((name) => all.some((operation) => operation.name === name));
}

function signature(operation: Operation): string {
  const { properties, required = [] } = fullSchema(operation);
  const listed = Object.keys(properties).filter((name) => operation.advertised?.includes(name) ?? true);
  return `${operation.name}(${listed.map((name) => (required.includes(name) ? name : `${name}?`)).join(', ')})`;
}

function parameterText(schema: JsonSchema): string {
  const { default: fallback, description, minimum, maximum } = schema;
  const range = minimum === undefined && maximum === undefined ? '' : ` ${minimum ?? ''}..${maximum ?? ''}`;
  return `${typeText(schema)}${range}${fallback === undefined ? '' : ` = ${JSON.stringify(fallback)}`}${description ? `. ${description}` : ''}`;
}

function typeText({ type = 'any', enum: choices, items, properties, required, anyOf }: JsonSchema): string {
  if (Array.isArray(anyOf)) return anyOf.map(typeText).join('|');
  if (choices) return choices.join('|');
  if (items) return `[${typeText(items)}]`;
  const fields = Object.entries(properties ?? {}).map(
    ([name, inner]) => `${name}${required?.includes(name) ? '' : '?'}: ${typeText(inner)}`,
  );
  return fields.length ? `{${fields.join(', ')}}` : [type].flat().join('|');
}
