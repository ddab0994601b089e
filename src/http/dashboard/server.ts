import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { unescape as percentDecoded } from 'node:querystring';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import type { Engine } from '../../operations/engine.ts';
import type { Session } from '../../operations/session.ts';
import { asPithError, PithError } from '../../support/error.ts';
import { builtFile } from '../../support/package.ts';
import { type NodeEnv, refusal, requireOwnOrigin, requireToken } from '../guard.ts';
import { listen } from '../listen.ts';
import { QUICK_ACTIONS, runAction, SLOW_ACTIONS } from './actions.ts';
import { Background } from './background.ts';
import { IndexJobs } from './index-jobs.ts';
import { dashboardSession } from './session.ts';

export interface Dashboard {
  origin: string;
  /** With the token. */
  url: string;
  /** Leads to `url` once. Other users can read a browser's command line, so the token must not stand there. */
  launchUrl(): string;
}

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
const TOKEN_ADVICE = 'Open the address that `pith dashboard` printed: it holds the token, which changes at each start.';

const ONLY_OWN_CONTENT = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

export async function serveDashboard(
  engine: Engine,
  caller: Pick<Session, 'identity' | 'folder'>,
  port: number,
): Promise<Dashboard> {
  // Not the HTTP server's token: agents hold that one, and this one carries the rights of whoever started the dashboard.
  const token = randomToken();
  const entrance = `/#token=${token}`;
  const tickets = new Set<string>();
  const background = new Background('long');
  const context = { engine, session: dashboardSession(caller), background, jobs: new IndexJobs(caller) };

  const perform = (action: string, input: unknown, adminToken: string | undefined, signal: AbortSignal): unknown => {
    if (!Object.hasOwn(SLOW_ACTIONS, action))
      return runAction(QUICK_ACTIONS, action, input, { ...context, adminToken });
    const task = { ...caller, action, input, adminToken };
    const { isLong } = SLOW_ACTIONS[action as keyof typeof SLOW_ACTIONS];
    return isLong ? Background.runAlone(task, signal) : background.run(task);
  };

  const app = new Hono<NodeEnv>()
    .use(requireOwnOrigin(), ONLY_OWN_CONTENT)
    .use('/', ({ header }, next) => {
      // It names the scripts of one version.
      header('cache-control', 'no-store');
      return next();
    })
    .use(
      '/api/*',
      requireToken(token, TOKEN_ADVICE),
      bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError: () => refusal(413, 'A request may have 4 MiB.') }),
    )
    .post('/api/:action', async ({ req, json }) => {
      const input: unknown = await req.json().catch(() => {
        throw new PithError('invalid_argument', 'The body is not JSON.');
      });
      // The page escapes it, as a header cannot hold every character.
      const adminToken = percentDecoded(req.header('pith-admin-token') ?? '') || undefined;
      const output = await perform(req.param('action'), input, adminToken, req.raw.signal);
      return json((output ?? null) as object | null);
    })
    .get('/launch/:ticket', ({ req, redirect }) => redirect(tickets.delete(req.param('ticket')) ? entrance : '/'))
    .get('*', serveStatic({ root: builtFile('dashboard') }))
    .onError((error, { json }) => {
      const { code, message } = asPithError(error);
      return json({ error: { code, message } }, code === 'internal_error' ? 500 : 400);
    });

  const origin = await listen(createServer(getRequestListener(app.fetch)), port);
  return {
    origin,
    url: origin + entrance,
    launchUrl() {
      const ticket = randomToken();
      tickets.add(ticket);
      return `${origin}/launch/${ticket}`;
    },
  };
}

function randomToken(): string {
  return randomBytes(24).toString('base64url');
}
