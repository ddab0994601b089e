import { PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';
import { callTool, getToolSchema, listAvailableTools, searchTools } from './discovery/tools.ts';
import { probeEmbeddings } from './embeddings/probe.ts';
import { agentControl } from './governance/agent-control.ts';
import { auditLogs } from './governance/audit-logs.ts';
import { getImpactSlice, getModuleDependents, getRepoMap, getSymbolContext, inspectSymbol } from './graph/tools.ts';
import { diagnose } from './manage/diagnose.ts';
import { getIndexStatus } from './manage/index-status.ts';
import { listRepositories } from './manage/list-repositories.ts';
import { reindex } from './manage/reindex.ts';
import { agentBus } from './memory/bus.ts';
import { memoryCheckpoint } from './memory/checkpoint.ts';
import { memoryConsolidate, memoryDelete, memoryGet, memoryPut } from './memory/entries.ts';
import { memoryLink } from './memory/link.ts';
import { memoryLock, memoryUnlock } from './memory/locks.ts';
import { memorySearch } from './memory/search.ts';
import { GUARDED_TOOLSETS, OPEN_TOOLSETS, type Operation, type Toolset } from './operation.ts';
import { getFileSkeleton, readSource } from './read/read-source.ts';
import { classifyTask } from './routing/classify-task.ts';
import { discoverContextOperation } from './routing/discover-context.ts';
import { planContextOperation } from './routing/plan-context.ts';
import { recommendModel } from './routing/recommend-model.ts';
import { runRoutedTask } from './routing/run-routed-task.ts';
import { findSymbolsOperation } from './search/find-symbols.ts';
import { packContext } from './search/pack-context.ts';
import { searchSource } from './search/search-source.ts';
import { runShell } from './shell/run-shell.ts';
import { sampleSummarize } from './summary/sample-summarize.ts';

export const OPERATIONS: readonly Operation[] = [
  searchSource,
  packContext,
  readSource,
  inspectSymbol,
  getImpactSlice,
  getRepoMap,
  findSymbolsOperation,
  getFileSkeleton,
  getSymbolContext,
  getModuleDependents,
  listRepositories,
  getIndexStatus,
  reindex,
  diagnose,
  probeEmbeddings,
  listAvailableTools,
  searchTools,
  getToolSchema,
  callTool,
  memoryPut,
  memoryGet,
  memorySearch,
  memoryDelete,
  memoryConsolidate,
  memoryLock,
  memoryUnlock,
  memoryLink,
  memoryCheckpoint,
  agentBus,
  sampleSummarize,
  classifyTask,
  recommendModel,
  discoverContextOperation,
  planContextOperation,
  runRoutedTask,
  runShell,
  agentControl,
  auditLogs,
];

export function findOperation(name: string): Operation {
  const operation = OPERATIONS.find((candidate) => candidate.name === name);
  if (operation) return operation;
  const names = operationsIn(new Set(OPEN_TOOLSETS)).map((candidate) => candidate.name);
  throw new PithError('unknown_tool', `There is no tool "${clip(name, 60)}". Tools: ${names.join(', ')}.`);
}

export function operationsIn(toolsets: ReadonlySet<Toolset>): Operation[] {
  return OPERATIONS.filter(({ toolset }) => toolsets.has(toolset));
}

export function parseToolsets(names: string[]): Set<Toolset> {
  const known: readonly string[] = [...OPEN_TOOLSETS, ...GUARDED_TOOLSETS];
  const unknown = names.find((name) => name !== 'all' && !known.includes(name));
  if (unknown !== undefined) {
    throw new PithError('invalid_argument', `There is no tool set "${unknown}". Sets: all, ${known.join(', ')}.`);
  }
  return new Set(names.flatMap((name) => (name === 'all' ? OPEN_TOOLSETS : [name as Toolset])));
}
