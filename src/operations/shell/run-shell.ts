import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import { repoId } from '../parameters.ts';

const MAX_COMMAND_LENGTH = 16_000;

export const runShell = defineOperation({
  name: 'run_shell',
  toolset: 'shell',
  description: "Run a bash command that the user's allow list permits, in the repository's root. Output is shortened.",
  purpose:
    'Run the tests or test suite, a build, the linter, the compiler, a script or another terminal command (npm, ' +
    'pytest, cargo, make, git, docker, install), and see its exit code and what failed.',
  followups: ['read_source'],
  mutates: true,
  input: z.object({
    command: z
      .string()
      .max(MAX_COMMAND_LENGTH, `is longer than the limit of ${MAX_COMMAND_LENGTH} characters`)
      .regex(/\S/, 'is empty')
      .regex(/^[^\0]*$/, 'holds a null character')
      .describe('Command line'),
    timeout_sec: z.number().positive().max(3600).default(120).describe('Time limit'),
    repo_id: repoId,
  }),
  run: async (input, call) => (await import('./shell-reply.ts')).runAndReply(input, call),
});
