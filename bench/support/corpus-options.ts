import { type Command, Option } from 'commander';
import { type Corpus, EVAL_SETS, type EvalSet, loadCorpora, type Task } from './evals.ts';
import type { Measurement } from './run-log.ts';

export interface CorpusOptions {
  evals: string;
  checkouts: string;
  sets: EvalSet[];
  only?: string[];
}

/** The options of a suite that runs on the evaluation sets. */
export function corpusOptions(command: Command): Command {
  return command
    .requiredOption('--evals <dir>', 'The evaluation sets')
    .requiredOption('--checkouts <dir>', 'Their repositories, each as OWNER+NAME@COMMIT (12 digits)')
    .addOption(new Option('--sets <sets...>').choices(EVAL_SETS).default(EVAL_SETS))
    .option('--only <names...>', 'Only the repositories whose name holds one of these');
}

export function chosenCorpora({ evals, checkouts, sets, only }: CorpusOptions): Corpus[] {
  const corpora = sets.flatMap((set) => loadCorpora(evals, checkouts, set));
  return corpora.filter(({ repo }) => only?.some((name) => repo.includes(name)) ?? true);
}

export function taskMeasurement(
  { set, repo }: Corpus,
  { group, id }: Task,
  tool: string,
  metrics: Record<string, number>,
): Measurement {
  return { set, tool, repo, group, id, metrics, perRepository: set === 'concepts' };
}
