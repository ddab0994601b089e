import { termOf } from '../../index/words.ts';
import { appendTo } from '../../support/collections.ts';

/** Another term that may stand for a query's word, and how far to trust that. */
export interface Variant {
  term: string;
  strength: number;
}

/** Spellings of one word. */
const ABBREVIATIONS = `
  address addr|allocate allocation alloc|application app|argument arg|array arr|assembly asm|asynchronous async
  attribute attr|authentication authorization auth|average avg|boolean bool|buffer buf|calculate calc|callback cb
  certificate cert|channel chan|character char|class cls klass|column col|command cmd|compare comparison cmp
  condition cond|configuration configure config conf cfg|connection conn|constant const|constructor ctor
  context ctx|count cnt|current cur curr|database db|declaration decl|definition def|delete del|dependency dep
  description descriptor desc|destination dest dst|dictionary dict|difference diff|dimension dim|directory dir
  document documentation doc|element elem|environment env|equal eq|error err|evaluate eval|event evt ev
  exception exc ex|execute exec|expression expr|extension ext|filesystem fs|format fmt|function func fn
  generate gen|header hdr|hexadecimal hex|identifier id ident|image img|implementation impl|index indices idx
  information info|initialize initialise init|integer int|interface iface|iterator iter|language lang|length len
  library lib|manager mgr|maximum max|memory mem|message msg|minimum min|module mod|multiply multiplication mul
  namespace ns|number num|object obj|operator operation op|option opt|package pkg|packet pkt|parameter param
  password passwd pwd|pointer ptr|position pos|previous prev|process proc|property prop|random rand|receive recv
  reference ref|regex regexp|remove rm|repository repo|request req|response res resp|sequence seq|signal sig
  socket sock|source src|specification spec|standard std|statement stmt|statistics stats|string str|synchronous sync
  system sys|template tmpl tpl|temporary temp tmp|terminal term tty|transaction tx txn|utility util|value val
  variable var|vector vec|version ver|window win|color colour|behavior behaviour|serialize serialise
  normalize normalise|analyze analyse analysis|child children|matrix matrices|vertex vertices|write written
  build built|send sent|find found|throw thrown|hide hidden|choose chosen|freeze frozen|bind bound|run running`;

/** Words that programmers use for one idea. */
const SYNONYMS = `
  create make build construct new|delete remove drop erase discard|add append insert push|get fetch retrieve obtain
  find search lookup locate|check validate verify ensure|convert transform cast coerce turn|parse decode deserialize unmarshal
  serialize encode marshal dump|start begin launch spawn|stop halt terminate shutdown kill|close dispose release cleanup
  finish complete end done|cancel abort interrupt|error exception failure fault|throw raise|catch recover rescue
  run execute invoke call|send emit dispatch publish|read load|write save store persist|print display show render output
  copy clone duplicate|merge combine join concat|split divide separate partition|sort order rank|filter exclude skip ignore
  choose select pick|decide determine resolve|compute calculate measure|update modify change mutate|replace substitute swap
  clear reset flush|strip trim|escape quote sanitize|truncate shorten clip crop|grow expand resize enlarge|shrink reduce
  walk traverse visit iterate|collect gather accumulate aggregate|compare equal match|wait block sleep await
  listen subscribe observe watch|register install attach|enable allow permit|disable deny reject forbid|cache memoize
  retry repeat attempt|init setup bootstrap|option setting configuration preference|parameter argument|field property attribute member
  folder directory|url uri link|dictionary map hash table|list array sequence|text string|size length count|kind type category
  name label title|key identifier|head first leading|tail last trailing|limit maximum bound cap|default fallback
  empty blank|null nil none|hook callback listener handler|plugin extension addon|timeout deadline|lock mutex|task job
  body payload content|header heading|row record line|column cell|prefix start|suffix end|delimiter separator
  whitespace space|token lexeme|lexer tokenizer scanner|log trace|warning diagnostic|credential password secret|login auth
  sign signature hmac|digest hash checksum|compress gzip zip deflate|wrap decorate|parent ancestor base super|child descendant nested
  route endpoint|request query|response reply|client connection|redirect forward|time date timestamp|duration interval period
  pad align|indent margin|width size|terminal console screen|prompt ask input|float double decimal|byte binary|unique distinct dedupe`;

const SPELLING_STRENGTH = 0.8;
/** From this strength up a variant is the same word in another form, not a guess at its meaning. */
export const SAME_WORD_STRENGTH = 0.7;
const PREFIX_STRENGTH = 0.4;
const SYNONYM_STRENGTH = 0.35;

let table: Map<string, Variant[]> | undefined;

function relatedTerms(): Map<string, Variant[]> {
  if (table) return table;
  table = new Map();
  for (const [groups, strength] of [
    [ABBREVIATIONS, SPELLING_STRENGTH] as const,
    [SYNONYMS, SYNONYM_STRENGTH] as const,
  ]) {
    for (const group of groups.trim().split(/[|\n]/)) {
      const terms = group.trim().split(' ').map(termOf);
      for (const term of terms) for (const other of terms) appendTo(table, term, { term: other, strength });
    }
  }
  return table;
}

/** The terms that code may use where a query says `word`, the word's own first. */
export function variantsOf(word: string, term: string, leastStrength = 0): Variant[] {
  const variants: Variant[] = [{ term, strength: 1 }];
  if (leastStrength >= 1) return variants;
  if (/^[a-z]{3,}$/.test(word))
    for (const derived of derivedForms(word)) variants.push({ term: termOf(derived), strength: SAME_WORD_STRENGTH });
  variants.push(...(relatedTerms().get(term) ?? []));
  if (/^[a-z]{7,}$/.test(word)) {
    for (let length = 4; length <= Math.min(7, term.length - 2); length++)
      variants.push({ term: word.slice(0, length), strength: PREFIX_STRENGTH });
  }
  variants.sort((a, b) => b.strength - a.strength);
  return variants.filter(
    (variant, index) =>
      variant.strength >= leastStrength && variants.findIndex((other) => other.term === variant.term) === index,
  );
}

/** What the stemmer keeps apart: `parse` and `parser`, `resolve` and `resolution`. */
function derivedForms(word: string): string[] {
  const agent = /^(.{3,}?)(?:er|or)s?$/.exec(word)?.[1];
  if (agent) return [agent, `${agent}e`, agent.replace(/(.)\1$/, '$1')];
  const root = word.replace(/(?<=.{3})(ing|ed|es|e|s|ions?)$/, '');
  const noun = word
    .replace(/olution$/, 'olve')
    .replace(/ration$/, 'er')
    .replace(/ission$/, 'it')
    .replace(/ption$/, 'be');
  return [`${root}er`, `${root}or`, `${root}${root.at(-1)}er`, noun];
}
