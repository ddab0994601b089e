import { termsOf } from '../../memory/terms.ts';

/** Words that people use for one another. They are about English and programming, not about any tool. */
const SYNONYMS = [
  'symbol function method class helper handler interface component constructor routine',
  'repository repo codebase project monorepo',
  'agent subagent worker bot teammate peer',
  'note memory memories entry memo',
  'save store remember persist keep stash jot',
  'delete remove erase forget discard wipe purge drop clear rid',
  'find locate search look hunt grep',
  'get fetch retrieve load recall',
  'summarize summarise summary condense shorten recap digest gist',
  'merge combine consolidate fold collapse',
  'parameter argument option param arg flag',
  'task request job ticket issue problem',
  'limit budget cap',
  'check verify test confirm validate',
  'stop halt pause suspend freeze kill',
  'choose pick select decide',
  'all every entire whole',
  'earlier previous previously before past prior yesterday',
  'broken wrong failing misbehaving misconfigured weird',
  'difficult difficulty hard complex complexity tricky easy simple trivial',
  'run execute launch invoke',
  'lock lease mutex',
  'change modify edit alter touch refactor',
];

/** Grammar, and verbs that open any request. They say little alone, but in a pair they are often the request. */
export const COMMON_WORDS = new Set(
  termsOf(`a an the this that these those it its i me my we us our you your they them their of to in on at by for from
    with as and or but so if is are was were be been do does did have has can could would should will please want need
    s t m ve re ll there some any about into than then just not no what which how when one up out show give see help let
    make take know like now here`),
);

const CONCEPTS = new Map(
  SYNONYMS.flatMap((group) => {
    const terms = termsOf(group);
    return terms.map((term): [string, string] => [term, `~${terms[0]}`]);
  }),
);

export function conceptOf(term: string): string {
  return CONCEPTS.get(term) ?? term;
}

/** A request's names stand for what they name: the words inside `parseConfig` or `models.py` say nothing of its aim. */
export function withoutNames(request: string, toolNames: string[]): string {
  return request
    .replace(/"[^"]*"|“[^”]*”|(?<!\w)'[^']*'(?!\w)/g, ' string ')
    .replace(/[\w./*-]*\w\*?(?:\(\))?/g, (word) => {
      if (toolNames.includes(word)) return 'tool';
      if (/\/|^[a-z][\w.-]*\.[a-z]{1,4}$|\.(?:md|java|tsx?|cs)$/.test(word)) return 'file';
      if (word.includes('*')) return 'wildcard';
      return /[a-z][A-Z][a-z]|[a-zA-Z][_.]\w|\(\)/.test(word) ? 'symbol' : word;
    });
}
