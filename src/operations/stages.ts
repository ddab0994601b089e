import { ledgerStage } from './accounting.ts';
import type { Call } from './call.ts';
import { govern } from './governance/stage.ts';
import type { Reply } from './reply.ts';

/** Wraps every call. It may refuse one by throwing; `next` never throws, and gives error replies too. */
export type Stage = (call: Call, next: () => Promise<Reply>) => Promise<Reply>;

/** Outermost first. */
export const STAGES: readonly Stage[] = [ledgerStage, govern];
