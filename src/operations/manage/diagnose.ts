import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import { detail, repoId } from '../parameters.ts';
import { runChecks } from './checks.ts';

export const diagnose = defineOperation({
  name: 'diagnose',
  command: 'doctor',
  toolset: 'manage',
  description: 'Check the runtime, config, permissions and index. Each finding comes with its fix.',
  purpose:
    'Troubleshoot or debug Pith itself when the server is broken, acts strangely or is not working properly. Run ' +
    'a health check, self-test or diagnostics: is the installation, setup, environment and configuration healthy ' +
    'and correct, what is wrong?',
  followups: ['get_index_status'],
  input: z.object({ repo_id: repoId, response_mode: detail }),
  async run({ repo_id, response_mode }, call) {
    const findings = await runChecks(call, repo_id);
    const passed = findings.filter(({ status }) => status === 'ok');
    const listed = response_mode === 'full' ? findings : findings.filter(({ status }) => status !== 'ok');
    const lines = listed.map(
      ({ check, status, message, fix }) => `${status} ${check}: ${message}${fix ? `\n  fix: ${fix}` : ''}`,
    );
    if (response_mode === 'compact' && passed.length) lines.push(`ok: ${passed.map(({ check }) => check).join(', ')}`);
    return { text: lines.join('\n'), data: { ok: findings.every(({ status }) => status !== 'error'), findings } };
  },
});
