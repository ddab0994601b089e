import * as z from 'zod';
import { digestAt } from '../../memory/anchors.ts';
import {
  type Anchor,
  addFact,
  type Fact,
  getFact,
  linkFacts,
  listFacts,
  searchFacts,
  supersede,
} from '../../memory/facts.ts';
import { refuseSecretNames } from '../../memory/masking.ts';
import { nameText } from '../../memory/names.ts';
import { BACKGROUND_MARK } from '../../memory/presentation.ts';
import { PithError } from '../../support/error.ts';
import type { Call } from '../call.ts';
import { type Draft, defineOperation, type View } from '../operation.ts';
import { pagedList } from '../paged-list.ts';
import { offset, repoId } from '../parameters.ts';
import { factViews, MAX_FACT_LENGTH } from './fact-view.ts';
import { placeOf } from './places.ts';
import { memoryOf, projectOf, required, withoutSecrets } from './shared.ts';

const MAX_FOUND = 100;

const factId = z.int().min(1);

const input = z.object({
  action: z
    .enum(['add', 'relate', 'list'])
    .optional()
    .describe('Default: add with text, relate with relates_to, else list'),
  text: z.string().trim().min(1).max(MAX_FACT_LENGTH).optional().describe('The fact or decision'),
  kind: z.enum(['fact', 'decision']).optional(),
  topic: nameText.optional(),
  symbols: z.array(z.string().min(1).max(4096)).max(32).optional().describe('Symbols or files that it is about'),
  supersedes: factId.optional().describe('The id of the fact that it replaces'),
  relates_to: z.array(factId).max(32).optional(),
  relation: nameText.default('relates_to').describe('Such as depends_on, because, contradicts'),
  id: factId.optional().describe('relate: the source. list: this fact and its neighbours'),
  query: z.string().max(4096).optional().describe('list: words to find'),
  history: z.boolean().default(false).describe('list: superseded facts too'),
  offset,
  repo_id: repoId,
  max_tokens: z.int().min(1).default(4000).describe('Token budget'),
});

type Input = z.output<typeof input>;

export const memoryLink = defineOperation({
  name: 'memory_link',
  toolset: 'memory',
  description: 'Record, relate or list facts and decisions. One about a symbol shows wherever that symbol does.',
  purpose:
    'The knowledge graph: attach, pin, tie or associate an insight, gotcha, invariant, rationale or design ' +
    'decision to a function, class or file. Connect two facts, supersede an outdated fact, or review what we ' +
    'decided on a topic and why.',
  followups: ['inspect_symbol', 'memory_search'],
  input,
  advertised: ['text', 'kind', 'topic', 'symbols', 'supersedes', 'relates_to', 'relation', 'id', 'query', 'history'],
  mutates: true,
  onlyReads: (args) => actionOf(args) === 'list',
  run(input, call) {
    const project = projectOf(call, input.repo_id);
    refuseSecretNames({ topic: input.topic, relation: input.relation });
    return { add, relate, list }[actionOf(input) as NonNullable<Input['action']>](input, project, call);
  },
});

function actionOf({ action, text, relates_to, supersedes }: Record<string, unknown>): unknown {
  return action ?? (text || supersedes ? 'add' : relates_to ? 'relate' : 'list');
}

async function add(input: Input, project: string, call: Call): Promise<View> {
  if (input.id !== undefined)
    throw new PithError('invalid_argument', `id: a fact is never edited. To replace it, pass supersedes=${input.id}.`);
  const database = memoryOf(call);
  const text = withoutSecrets(call, required(input.text, 'text', 'add'));
  const old = input.supersedes === undefined ? undefined : getFact(database, project, input.supersedes);
  const fact = {
    kind: input.kind ?? old?.kind ?? 'fact',
    topic: input.topic ?? old?.topic ?? 'general',
    text,
    agent: call.agent.id,
    createdAt: Date.now(),
    anchors: await anchorsOf(input, old, call),
  };
  const id = database.write(() => {
    const source = addFact(database, project, fact);
    if (old) supersede(database, project, old.id, source);
    for (const target of input.relates_to ?? [])
      linkFacts(database, project, { source, relation: input.relation, target });
    return source;
  });
  const [view] = await factViews(call, input.repo_id, [getFact(database, project, id)]);
  const about = view.text.split('\n').slice(1);
  const heading = `stored #${id} [${fact.topic}]${old ? `, superseding #${old.id}` : ''}`;
  return { text: [heading, ...about].join('\n'), data: { status: 'stored', ...view.data, text: undefined } };
}

/** A successor that names no code is about what is left of the old fact's, as that is now. */
async function anchorsOf({ symbols, repo_id }: Input, old: Fact | undefined, call: Call): Promise<Anchor[]> {
  if (!(symbols ?? old?.anchors)?.length) return [];
  const opened = await call.open(repo_id);
  const places = symbols ? await Promise.all(symbols.map((name) => placeOf(opened, name))) : (old?.anchors ?? []);
  return places.flatMap((place) => {
    const digest = digestAt(opened.snapshot, place);
    return digest ? [{ ...place, digest }] : [];
  });
}

function relate({ id, relates_to, relation }: Input, project: string, call: Call): View {
  const source = required(id, 'id', 'relate');
  const links = required(relates_to, 'relates_to', 'relate').map((target) => ({ source, relation, target }));
  const database = memoryOf(call);
  database.write(() => {
    for (const link of links) linkFacts(database, project, link);
  });
  return {
    text: `stored #${source} ${relation} ${links.map(({ target }) => `#${target}`).join(', ')}`,
    data: { status: 'stored', links },
  };
}

async function list(input: Input, project: string, call: Call): Promise<Draft> {
  const { id, query, topic, kind, symbols, history, repo_id } = input;
  if (id !== undefined && query !== undefined) throw new PithError('invalid_argument', 'Give id or query, not both.');
  const database = memoryOf(call);
  const opened = symbols && (await call.open(repo_id));
  const places = opened && (await Promise.all(symbols.map((name) => placeOf(opened, name))));
  let found: Fact[];
  if (id !== undefined)
    found = neighbourhood(getFact(database, project, id), listFacts(database, project, { history: true }));
  else if (query) found = searchFacts(database, project, query, MAX_FOUND, { history });
  else found = listFacts(database, project, { history });
  const isAbout = ({ anchors }: Fact): boolean =>
    places?.some(({ path, symbol }) =>
      anchors.some((anchor) => anchor.path === path && (!symbol || anchor.symbol === symbol)),
    ) ?? true;
  const facts = found.filter(
    (fact) => (topic ?? fact.topic) === fact.topic && (kind ?? fact.kind) === fact.kind && isAbout(fact),
  );
  return pagedList(await factViews(call, repo_id, facts), input.offset, {
    noun: 'facts',
    heading: facts.length ? BACKGROUND_MARK : undefined,
    empty: 'No facts.',
    line: ({ text }) => text,
    row: ({ data }) => data,
  });
}

function neighbourhood(centre: Fact, all: Fact[]): Fact[] {
  const near = new Set([centre.supersededBy, ...centre.links.flatMap(({ source, target }) => [source, target])]);
  return [
    centre,
    ...all.filter(({ id, supersededBy }) => id !== centre.id && (near.has(id) || supersededBy === centre.id)),
  ];
}
