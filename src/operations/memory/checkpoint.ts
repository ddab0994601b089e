import * as z from 'zod';
import { BRIEF_TOKENS, briefOf } from '../../memory/brief.ts';
import {
  addCheckpoint,
  defaultTask,
  openTasks,
  renameTask,
  type TaskState,
  taskState,
} from '../../memory/checkpoints.ts';
import { refuseSecretNames } from '../../memory/masking.ts';
import { nameText, progressFields } from '../../memory/names.ts';
import { BACKGROUND_MARK, oneLine } from '../../memory/presentation.ts';
import { PithError } from '../../support/error.ts';
import { isoTime } from '../../support/time.ts';
import { type Draft, defineOperation } from '../operation.ts';
import { pagedList } from '../paged-list.ts';
import { offset, repoId } from '../parameters.ts';
import { agentId, memoryOf, withoutSecrets } from './shared.ts';

const progress = z.object(progressFields);
const FIELDS = ['goal', 'next', 'blockers', 'decisions', 'notes', 'done', 'files'] as const;
/** Room for a worktree's name or a notice above the brief. */
const FRAME_TOKENS = 10;

export const memoryCheckpoint = defineOperation({
  name: 'memory_checkpoint',
  toolset: 'memory',
  description: "Save what changed in a task's state, or with no arguments get a short wake-up brief.",
  purpose:
    'Save my progress or snapshot my working state, the plan, what is done and the next or remaining steps, to ' +
    'survive context compaction, a reset, restart or handoff. Where was I, what was I doing? Resume, restore, ' +
    'catch up, and pick up where I left off last session.',
  followups: ['memory_link', 'memory_search'],
  input: z.object({
    action: z.enum(['save', 'finish', 'wake', 'show']).optional().describe('show: the whole state'),
    task: nameText.optional().describe('A name, to keep tasks apart'),
    ...progressFields,
    agent_id: agentId,
    offset,
    repo_id: repoId,
    max_tokens: z.int().min(1).default(4000).describe('Token budget'),
  }),
  advertised: ['action', 'task', ...FIELDS],
  mutates: true,
  onlyReads: (args) => ['wake', 'show'].includes(actionOf(args) as string),
  async run(input, call) {
    const { family: project, root } = call.repositories.find(input.repo_id);
    const database = memoryOf(call);
    const [self, open] = [call.agent.id, openTasks(database, project)];
    const ownName = call.session.identity.agentId ?? input.agent_id;
    const task = input.task ?? (open.includes(self) ? self : defaultTask(ownName, root));
    const action = actionOf(input);
    const changes = progress.parse(input);
    const hasChanges = Object.keys(changes).length > 0;
    if (action === 'wake' || action === 'show') {
      if (hasChanges) throw new PithError('invalid_argument', `action=${action} saves nothing; use action=save.`);
      if (action === 'wake') {
        const brief = await briefOf(database, project, task, Math.min(BRIEF_TOKENS, call.budget) - FRAME_TOKENS);
        return {
          text: brief ?? 'Nothing is saved for this project.',
          data: { status: brief ? 'found' : 'not_found', brief },
        };
      }
      const name = input.task ?? (open.includes(task) ? task : (open[0] ?? task));
      return stateDraft(
        taskState(database, project, name),
        open.filter((other) => other !== name),
        input.offset,
      );
    }
    if (!hasChanges && action === 'save')
      throw new PithError('invalid_argument', `Nothing to save. Give any of: ${FIELDS.join(', ')}.`);
    if (!hasChanges && taskState(database, project, task)?.isFinished !== false) {
      throw new PithError('not_found', `No open task is named "${task}". Open: ${open.join(', ') || 'none'}.`);
    }
    refuseSecretNames({ task });
    const isFinal = action === 'finish';
    const saved = withoutSecrets(call, changes);
    const moved = database.write(() => {
      // Callers without a name share the default task, so one's new goal must not replace another's work.
      const other = !input.task && !ownName && saved.goal ? taskState(database, project, task) : undefined;
      const isOthers = other?.goal && !other.isFinished && other.agent !== self && other.goal !== saved.goal;
      if (isOthers) renameTask(database, project, task, other.agent);
      addCheckpoint(database, project, { task, agent: self, createdAt: Date.now(), isFinal, progress: saved });
      return isOthers ? other.agent : undefined;
    });
    const checkpoint = taskState(database, project, task)?.checkpoints;
    return {
      text: `stored checkpoint ${checkpoint} of task ${task}${isFinal ? ', now finished' : ''}${moved ? `; the work on its earlier goal is now task ${moved}` : ''}`,
      data: { status: 'stored', task, checkpoint, finished: isFinal, earlier_task: moved },
    };
  },
});

function actionOf(args: Record<string, unknown>): unknown {
  return args.action ?? (FIELDS.some((field) => args[field] !== undefined && args[field] !== null) ? 'save' : 'wake');
}

function stateDraft(state: TaskState | undefined, otherTasks: string[], offset: number): Draft {
  const items = FIELDS.flatMap((field) =>
    [state?.[field] ?? []]
      .flat()
      .filter(Boolean)
      .map((text) => ({ field, text })),
  );
  const updated_at = state && isoTime(state.updatedAt);
  const heading = [
    state &&
      `${BACKGROUND_MARK}\nTask ${state.task}${state.isFinished ? ' (finished)' : ''}, saved ${updated_at} by ${state.agent}`,
    otherTasks.length && `Other open tasks: ${oneLine(otherTasks.join(', '), 400)}`,
  ];
  return pagedList(items, offset, {
    noun: 'items',
    heading: heading.filter(Boolean).join('\n'),
    empty: 'Nothing is saved for this task.',
    data: { status: state ? 'found' : 'not_found', task: state?.task, finished: state?.isFinished, updated_at },
    line: ({ field, text }) => `${field}: ${text.replaceAll('\n', '\n  ')}`,
    row: (item) => item,
  });
}
