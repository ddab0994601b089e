import { Argument } from 'commander';
import { ConfigFile } from '../../config/load.ts';
import { statePaths } from '../../config/paths.ts';
import { newAdminToken, requireAdmin } from '../../governance/admin-token.ts';
import { appendAudit } from '../../governance/audit.ts';
import { ADMIN, commandIdentity } from '../../governance/identity.ts';
import { openGovernance } from '../../governance/store.ts';
import { agentControl, CONTROL_ACTIONS } from '../../operations/governance/agent-control.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';
import { runTool } from '../run-tool.ts';
import { addParameters, textOrStandardInput } from '../tool-command.ts';

export const agents: DefineCommand = (command) => {
  const readArguments = addParameters(command, agentControl);
  command
    .addArgument(new Argument('[action]', '"token" makes a new admin token').choices([...CONTROL_ACTIONS, 'token']))
    .argument('[agent]', 'The agent to act on')
    .addHelpText('after', '\n"--admin-token -" reads the token from standard input.')
    .action((action: string | undefined, agent: string | undefined) => {
      const args: Record<string, unknown> = { action, agent_id: agent, ...readArguments() };
      if (args.admin_token) args.admin_token = textOrStandardInput(args.admin_token as string).trim();
      return action === 'token'
        ? printNewToken(args.admin_token)
        : runTool(agentControl.name, args, { json: command.opts().json });
    });
};

function printNewToken(oldToken: unknown): void {
  const { governance } = new ConfigFile(statePaths().configFile).current();
  const database = openGovernance(statePaths());
  try {
    requireAdmin(database, commandIdentity(), oldToken);
    print(newAdminToken(database));
    const what = { agent: ADMIN, surface: 'cli', tool: agentControl.name, detail: 'action=token' };
    appendAudit(
      database,
      { ...what, at: Date.now(), status: 'ok', code: null, latency_ms: 0 },
      governance.audit_max_records,
    );
  } finally {
    database.close();
  }
}
