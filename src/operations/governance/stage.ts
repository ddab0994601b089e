import { isAdmin } from '../../governance/admin-token.ts';
import { openGate } from '../../governance/gate.ts';
import { ADMIN, agentOf } from '../../governance/identity.ts';
import { asPithError, codeOf, messageOf, PithError } from '../../support/error.ts';
import type { Call } from '../call.ts';
import { refuseUnreachable } from '../operation.ts';
import type { Reply } from '../reply.ts';

type Outcome = Pick<Reply, 'isError' | 'structured'>;

/** Lets a call through if its caller's rules allow it, and records how it ended. */
export async function govern<Result extends Outcome>(call: Call, next: () => Promise<Result>): Promise<Result> {
  const { session, operation, args, config } = call;
  const [at, start] = [Date.now(), performance.now()];
  const gate = openedGate(call);
  if (!gate) return next();
  let agent = agentOf({ connectionId: session.identity.connectionId }, session.surface).id;
  let isAdmitted = false;
  let code: string | null = null;
  try {
    const isAdminTool = operation.toolset === 'admin';
    const hasAuthority = isAdminTool && isAdmin(gate.database, session.identity, args.admin_token);
    agent = hasAuthority ? ADMIN : call.agent.id;
    refuseUnreachable(operation, session.toolsets);
    const mutates = !!operation.mutates && !operation.onlyReads?.(args);
    const request = { tool: operation.name, mutates, passesHalt: isAdminTool };
    if (!hasAuthority) gate.admit(call.agent, request, config.governance);
    isAdmitted = true;
    const result = await next();
    if (result.isError) code = codeOf(result.structured.error) ?? 'error';
    return result;
  } catch (error) {
    code = asPithError(error).code;
    throw error;
  } finally {
    const status = !isAdmitted || code === 'admin_required' ? 'denied' : code ? 'error' : 'ok';
    const latency_ms = Math.round((performance.now() - start) * 100) / 100;
    const what = { surface: session.surface, tool: operation.name, detail: detailOf(call) };
    try {
      gate.record({ at, agent, ...what, status, code, latency_ms }, config.governance);
    } catch (error) {
      // The work is done, and an error reply would say that it was not.
      process.emitWarning(`Pith could not write its audit log: ${messageOf(error)}`);
    }
  }
}

/** With unreadable rules nothing may run, except `diagnose`. */
function openedGate({ engine, operation }: Call): ReturnType<typeof openGate> | undefined {
  try {
    return engine.service(openGate);
  } catch (error) {
    if (operation.name === 'diagnose') return undefined;
    const { code, message } = asPithError(error);
    if (['disk_full', 'permission_denied', 'newer_format'].includes(code)) throw error;
    throw new PithError(
      'governance_unavailable',
      `Cannot open the rules for agents in ${engine.paths.data}: ${message}`,
    );
  }
}

/** The parameters given, with the values of those that choose from a list. Free text might be source or a secret. */
function detailOf({ operation, args, auditDetail }: Call): string {
  const parts = Object.keys(args)
    .filter((name) => args[name] !== undefined && Object.hasOwn(operation.input.shape, name))
    .map((name) => {
      let schema = operation.input.shape[name];
      while (schema.def.innerType) schema = schema.def.innerType;
      return schema.type === 'enum' && schema.options.includes(args[name]) ? `${name}=${args[name]}` : name;
    });
  return [...parts, ...(auditDetail ? [auditDetail] : [])].join(' ');
}
