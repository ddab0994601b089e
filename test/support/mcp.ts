import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PITH, type Project } from './project.ts';

/** The official client, connected to the built server. */
export async function connect(
  project: Project,
  {
    args = [] as string[],
    cwd = project.root,
    env = {},
    stderr = undefined,
    client = new Client({ name: 'test', version: '1' }),
  } = {},
) {
  const server = { command: process.execPath, args: [PITH, 'serve', ...args], cwd, env: { ...project.env, ...env } };
  await client.connect(new StdioClientTransport({ ...server, stderr }));
  project.onEnd(() => client.close());
  const call = async (name: string, input = {}) => {
    const result = await client.callTool({ name, arguments: input });
    return { ...result, text: result.content.map(({ text }) => text).join('\n') };
  };
  return { client, call };
}
