import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import { exhaustive, offset, pathScope, pathText, queryText, retrievalParameters } from '../parameters.ts';

const symbolName = z.string().max(1024).regex(/\S/, 'is empty');
const symbolId = symbolName.describe('Name, Class.method, path:line or ref');
const depth = z.int().min(0).max(3).default(1);

export const inspectInput = z.object({
  query: symbolId,
  view: z.enum(['minimal', 'normal', 'full']).optional(),
  exhaustive,
  ...retrievalParameters(3000),
});

export const inspectSymbol = defineOperation({
  name: 'inspect_symbol',
  command: 'inspect',
  toolset: 'core',
  description: "A symbol's source. view=full adds its callers' lines, callees' signatures, imports and siblings.",
  purpose:
    'Tell me about one function, method or class: show its definition, implementation, source, body, signature, ' +
    'docstring and details. Explain what the symbol does, how it works and what it returns. Look at it closely ' +
    'before editing it.',
  prerequisites: [],
  followups: ['get_impact_slice'],
  input: inspectInput,
  advertised: ['query', 'view', 'repo_id'],
  positional: 'query',
  quotesRepository: true,
  run: async (input, call) => (await import('./inspect.ts')).inspect(input, call),
});

export const impactInput = z.object({
  symbol_id: symbolName.optional().describe('Name or ref'),
  since: z.string().min(1).max(256).optional().describe('Git revision'),
  direction: z.enum(['callers', 'callees', 'both']).optional(),
  depth,
  min_confidence: z.number().min(0).max(1).default(0.5),
  filter_ambiguous: z.boolean().default(true).describe('Keep guesses out of the edges, at any confidence'),
  max_nodes: z.int().min(1).optional(),
  offset,
  exhaustive,
  ...retrievalParameters(2000),
});

export const getImpactSlice = defineOperation({
  name: 'get_impact_slice',
  command: 'impact',
  toolset: 'core',
  description: 'Callers, callees and tests of a symbol, or of a diff.',
  purpose:
    'Who calls this function, what does it call? What would break or be affected if I change, rename or delete ' +
    'it, is it safe? Trace the blast radius and downstream ripple effects of an edit, diff, branch or commit: ' +
    'transitive callers, callees, the call graph or chain, and which tests to rerun.',
  prerequisites: ['search_source'],
  followups: ['read_source'],
  input: impactInput,
  advertised: ['symbol_id', 'since', 'direction', 'depth', 'repo_id'],
  positional: 'symbol_id',
  quotesRepository: true,
  run: async (input, call) => (await import('./impact.ts')).impact(input, call),
});

export const mapInput = z.object({
  query: queryText.optional().describe('Topic to favour'),
  path: pathScope,
  format: z.enum(['compact', 'full']).default('compact').describe('full gives signatures'),
  include_tests: z.boolean().default(false),
  ...retrievalParameters(1024),
});

export const getRepoMap = defineOperation({
  name: 'get_repo_map',
  command: 'map',
  toolset: 'core',
  description: "The repository's central types, functions and entry points.",
  purpose:
    'A high-level overview or tour of a new, unfamiliar codebase: the layout, structure and architecture of the ' +
    'repository, how the project is organized or laid out, its main parts, most important or central modules and ' +
    'entry points. Get oriented, see the big picture.',
  prerequisites: [],
  followups: ['inspect_symbol'],
  input: mapInput,
  advertised: ['query', 'path', 'max_tokens', 'repo_id'],
  positional: 'query',
  quotesRepository: true,
  run: async (input, call) => (await import('./map.ts')).map(input, call),
});

export const contextInput = z.object({
  symbol_id: symbolId,
  depth,
  include_body: z.boolean().default(true),
  body_offset_line: z.int().min(0).default(0).describe('Lines of the body to skip'),
  exhaustive,
  ...retrievalParameters(2000),
});

export const getSymbolContext = defineOperation({
  name: 'get_symbol_context',
  toolset: 'navigate',
  description: "A symbol's edges, and a window over its body.",
  purpose:
    'The immediate neighbours, neighbors or neighbourhood of a symbol id or ref: what surrounds it or is directly ' +
    'connected or related to the symbol, its edges and relationships one hop or two around it. Continue a long ' +
    'body page by page.',
  prerequisites: ['find_symbols'],
  followups: ['get_impact_slice'],
  input: contextInput,
  advertised: ['symbol_id', 'depth', 'include_body', 'body_offset_line', 'repo_id'],
  quotesRepository: true,
  run: async (input, call) => (await import('./inspect.ts')).symbolContext(input, call),
});

export const dependentsInput = z.object({
  path: pathText.optional().describe('A file or a folder'),
  module: z.string().min(1).max(1024).optional().describe('As an import names it'),
  offset,
  exhaustive,
  ...retrievalParameters(2000),
});

export const getModuleDependents = defineOperation({
  name: 'get_module_dependents',
  command: 'deps',
  toolset: 'navigate',
  description: 'What a module imports, and which files import it.',
  purpose:
    'Which files import, require, use, rely on or depend on this module, package or file, and what does it import ' +
    'or pull in? Its imports, dependencies, importers and consumers.',
  prerequisites: [],
  followups: ['get_impact_slice'],
  input: dependentsInput,
  advertised: ['path', 'module', 'repo_id'],
  positional: 'path',
  quotesRepository: true,
  run: async (input, call) => (await import('./dependents.ts')).dependents(input, call),
});
