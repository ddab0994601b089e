import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import * as z from 'zod';
import { currentPlace } from '../../../clients/client.ts';
import { clientConfigs } from '../../../clients/snippets.ts';
import { runningServers } from '../../../daemon/running.ts';
import { quickAction } from '../action.ts';
import { accelerators, cpuLoad } from '../hardware.ts';

let detected: Promise<string[]> | undefined;

export const system = quickAction(z.object({}), async (_, { engine }) => {
  detected ??= accelerators();
  return {
    cpu: { model: cpus()[0]?.model ?? '', cores: availableParallelism(), load: cpuLoad() },
    memory: { used: totalmem() - freemem(), total: totalmem() },
    accelerators: await detected,
    servers: runningServers(engine.paths),
  };
});

export const clients = quickAction(z.object({ hooks: z.boolean() }), (options, { session }) =>
  clientConfigs(options, currentPlace(session.folder)),
);
