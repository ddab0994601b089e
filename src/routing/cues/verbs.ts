/** Everyday verbs of software. At the start of a request one gives an order; after a subject it reports an event. */
const ENGLISH = `accept add adjust allow animate appear append apply archive arrive ask attach avoid batch begin bind block
  break bring bundle calculate call cancel capture catch change check clear close collapse collect combine come compress
  compute connect contain convert copy count cover crawl create cut decode dedupe default define delete detect die differ
  disable dismiss display download draw drop duplicate eat email embed emit enable encode end enforce ensure escape exit
  expand expire extract fade fall fetch fill find finish fire flip fold follow force forget forward freeze get give go
  grab group grow guard happen hide highlight hit hold include increment inject insert install instrument jump keep kick
  kill land lay lead leave let load lock lose make mark mask match measure memoize miss mock move need normalize notify
  offer omit open overlap overwrite pad pass persist play point poll pop populate prefill prevent print process produce
  prompt protect publish pull push put read receive record redirect redo refresh refuse register reject reload remember
  remind remove render reorder repeat replace report reset resize restore restrict retry return reuse revert rotate round
  run sanitize save say scrape scroll seed select send serve share shift shorten show shrink sign skip snap spin start stay
  stick stop stream stretch strip stub submit swallow sync take teach throttle throw toggle track treat trigger trim
  truncate try turn unify upload use verify wait warn watch whip wipe work write`;

const PORTUGUESE = `abr aceit agend agrup aparec apont atras avis baix bloque busc calcul carreg cham cheg cobr coment compact
  conect consom continu cort desativ destac devolv dispar divid duplic entr envi esconde exclu exib exig fech fic filtr
  grav guard import imprim jog junt lanc lev limit limp list mand marc mostr notific padroniz par pass ped peg perd pint pul
  pux quebr recarreg receb recus redimension redirecion registr repet reset retorn rod sa salv sob sub termin toc
  transform traz volt zer`;

const oneOf = (words: string): string => `(?:${words.split(/\s+/).join('|')})`;

export const ENGLISH_VERB = oneOf(ENGLISH);
/** Without its ending. */
export const PORTUGUESE_STEM = oneOf(PORTUGUESE);
