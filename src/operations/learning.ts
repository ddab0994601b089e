import { adapts } from '../config/learning.ts';
import { type Learned, LearnedFile, nothingLearned } from '../learning/learned.ts';
import { type Generosity, generosityOf, UNADAPTED } from '../learning/thresholds.ts';
import type { Topic } from '../learning/use.ts';
import { settleDeferred } from './accounting.ts';
import type { Call } from './call.ts';

/** What has been learned, with all that hooks and commands have reported up to now. */
export async function learnedFor({ config, engine }: Call): Promise<Learned> {
  if (!config.learning.enabled) return nothingLearned();
  await settleDeferred(engine);
  return new LearnedFile(engine.paths).inForce();
}

export async function generosityFor(call: Call, topic: Topic): Promise<Generosity> {
  return adapts(call.config.learning, 'thresholds') ? generosityOf(await learnedFor(call), topic) : UNADAPTED;
}
