import { Engine } from '../../operations/engine.ts';
import type { Session } from '../../operations/session.ts';
import { asPithError } from '../../support/error.ts';
import { runAction, SLOW_ACTIONS } from './actions.ts';
import type { Report, Task } from './background.ts';
import { dashboardSession } from './session.ts';

const PROGRESS_INTERVAL_MS = 100;

const engine = new Engine({ longLived: process.argv[3] === 'long' });

process.on('disconnect', () => process.exit());
process.on('message', async ({ id, action, input, adminToken, ...caller }: Task & { id: number }) => {
  const report = (fields: Omit<Report, 'id'>): void => void process.send?.({ id, ...fields });
  let reportedAt = 0;
  const session: Session = {
    ...dashboardSession(caller),
    onProgress(_, progress) {
      if (Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = Date.now();
      report({ progress });
    },
  };
  try {
    report({ output: await runAction(SLOW_ACTIONS, action, input, { engine, session, adminToken }) });
  } catch (error) {
    const { code, message } = asPithError(error);
    report({ error: { code, message } });
  }
});
