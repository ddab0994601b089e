import type { Project } from '../support/project.ts';
import { startServer } from '../support/servers.ts';

/** With the signs of base64, as `openssl rand` prints them. */
export const ADMIN_TOKEN = 'admin+token/of+the/test=';
export const MARKUP = '<img src=x onerror=alert(1)>';

/** The built command, and a client of its API. */
export async function startDashboard(project: Project, { args = [] as string[], env = {} } = {}) {
  const options = { env: { PITH_ADMIN_TOKEN: ADMIN_TOKEN, ...env } };
  const server = await startServer(project, ['dashboard', '--port', '0', ...args], options);
  const { origin, hash } = new URL(server.address);
  const authorization = `Bearer ${hash.replace('#token=', '')}`;
  const api = async (action: string, input = {}, headers = {}) => {
    const request = { method: 'POST', body: JSON.stringify(input), headers: { authorization, ...headers } };
    return (await fetch(`${origin}/api/${action}`, request)).json();
  };
  return { ...server, origin, authorization, api };
}

export const PATIENT = { timeout: 90_000 };
