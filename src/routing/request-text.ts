import { phrasePattern } from './cues/cue.ts';

/** A request in the forms that cues are matched on: lower case, without accents or apostrophes, common slips mended. */
export interface RequestText {
  /** All of it, code blocks too. */
  pasted: string;
  /** The start of the prose, where people say what they want. */
  lead: string;
  /** The lead without its conditions: "add a retry" of "add a retry if it fails". */
  main: string;
  /** The prose after the lead. */
  rest: string;
  /** The first clauses, one a line, without greetings and courtesies. */
  openings: string;
}

const LEAD_LENGTH = 400;
const OPENING_CLAUSES = 3;

const COURTESY = phrasePattern(
  {
    en: `please, pls, plz, hey, hi, hello, ok(?:ay)?, so, now, also, just, then, and, quick(?:ly)?, todo, task, go ahead and, lets,
      (?:can|could|would|will) (?:you|u|we|someone), (?:i|we) (?:need|want|have|would like)(?: you)? to, id like(?: you)? to, need to, help(?: me)?(?: to)?`,
    pt: `por favor, pf[v]?, oi, ola, opa, agora, ai, me, (?:voce |vc )?(?:pode|poderia|consegue), (?:eu )?(?:preciso|precisamos|quero|queria)(?: que(?: voce| vc)?)?,
      vamos, bora, ajuda a, da pra, tem como`,
    zh: '请, 請, 麻烦你?, 你好, 帮忙, [帮幫给]我们?, 能不能, 能否, 可以, 你, 我们?(?:想要?|要|需要), 需要, 现在, 先, 再, 顺便',
  },
  '^',
);

const DENIED = phrasePattern({
  en: '(?:not|isnt|never) (?:an? )?(?:intermittent|flaky|random|race(?: condition)?|bug|(?:memory )?leak), without (?:breaking|errors|failing), (?:dont|do not) break',
  pt: 'nao e (?:um )?(?:intermitente|aleatorio|bug), sem quebrar',
  zh: '不是(?:偶发|偶现|随机|bug)',
});

// Words about failure that name a feature, not a fault.
const FEATURE_NAMES = phrasePattern({
  en: '(?:error|exception|crash|bug).(?:handling|reporting|tracking|boundary|pages?|codes), on (?:failure|error)',
  pt: 'tratamento de (?:erros?|excecao|excecoes), em caso de (?:erro|falha)',
  zh: '(?:错误|异常)(?:处理|提示|码), 失败(?:时|后)?自动',
});

const CONDITIONS =
  /(?<=\w )(?:if|when|whenever|unless|while|in case|so that|that|quando|se|caso|que)\b[^.,;!?\n]*|^(?:if|when|whenever|quando|se)\b[^.,\n]*,|^[^,。]{2,12}[时時](?![间区候好不])/g;

const SLIP_PRONE =
  `error errors crash crashes broken fails failing failed wrong exception undefined working doesnt returns
  intermittent intermittently sometimes randomly occasionally deadlock condition memory reproduce production concurrent
  architecture design structure microservices strategy implement create write refactor rename remove update change
  function endpoint explain should corrige funciona problema intermitente arquitetura implementa implementar adiciona
  adicionar`.split(/\s+/);
// In a shorter word, a lost letter too often makes another word.
const MIN_LENGTH_FOR_LOST_LETTER = 8;

const MENDED = new Map(
  SLIP_PRONE.flatMap((word) =>
    [...word].flatMap((letter, at): [string, string][] => {
      const [before, after] = [word.slice(0, at), word.slice(at + 1)];
      const slips = [before + letter + letter + after, before + after.slice(0, 1) + letter + after.slice(1)];
      if (word.length >= MIN_LENGTH_FOR_LOST_LETTER) slips.push(before + after);
      return slips.filter((slip) => !SLIP_PRONE.includes(slip)).map((slip) => [slip, word]);
    }),
  ),
);

export function readRequest(request: string): RequestText {
  const pasted = request
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f'’\r\ufeff]/g, '')
    .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/[a-z]+/g, (word) => MENDED.get(word) ?? word);
  const prose = [DENIED, FEATURE_NAMES]
    .reduce((text, phrases) => text.replace(new RegExp(phrases, 'g'), '_'), pasted)
    // The name of a function says nothing about the task, even if it is a verb.
    .replace(/(?<![\w.])[\w.]+\(\)/g, 'x()')
    .replace(/```[\s\S]*?(?:```|$)|https?:\/\/\S+|(?<=\n)(?:#{2,4} |\*\*).{0,80}(?=\n)/g, ' ')
    .trim();
  const lead = prose.slice(0, LEAD_LENGTH);
  const clauses = lead.split(/[.!?:;,](?:\s|(?=\p{sc=Han}))|[。\n]| - /u).map(withoutCourtesy);
  const openings = clauses.filter(Boolean).slice(0, OPENING_CLAUSES).join('\n');
  return { pasted, lead, main: lead.replace(CONDITIONS, ''), rest: prose.slice(LEAD_LENGTH), openings };
}

function withoutCourtesy(clause: string): string {
  const bare = clause.replace(/^[^\p{L}\p{N}]+/u, '').replace(COURTESY, '');
  return bare === clause ? bare.trimEnd() : withoutCourtesy(bare);
}
