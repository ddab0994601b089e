import { useState } from 'react';
import useSWR, { mutate, type SWRConfiguration, type SWRResponse } from 'swr';
import type { ActionName, InputOf, OutputOf } from '../../src/http/dashboard/actions.ts';
import { messageOf, PithError } from '../../src/support/error.ts';
import { notify } from './ui/notices.tsx';

export type { InputOf, OutputOf };

export interface ToolReply<Data> {
  text: string;
  tokens: number;
  structured: Data;
}

type ToolName = InputOf<'tool'>['name'];
type Options = Pick<SWRConfiguration, 'refreshInterval' | 'keepPreviousData' | 'revalidateOnFocus'>;

const TOKEN_KEY = 'token';

// Never stored: it outlives this dashboard, unlike the token.
let adminToken = '';

export function setAdminToken(token: string): void {
  adminToken = token;
}

/** Moves the token out of the address bar. Says whether there was one. */
export function adoptToken(): boolean {
  const token = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', '/');
  return true;
}

export async function request<Name extends ActionName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const response = await fetch(`/api/${name}`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? ''}`,
      ...(adminToken && { 'pith-admin-token': adminToken }),
    },
    body: JSON.stringify(input),
  }).catch(() => {
    throw new PithError('unreachable', 'The dashboard has stopped. Start it again with: pith dashboard');
  });
  const body: unknown = await response.json();
  if (response.ok) return body as OutputOf<Name>;
  const { code, message } = (body as { error: PithError }).error;
  throw new PithError(response.status === 401 ? 'unauthorized' : code, message);
}

/** Without `input` it asks for nothing. */
export function useQuery<Name extends ActionName>(
  name: Name,
  input: InputOf<Name> | undefined,
  options: Options = {},
): SWRResponse<OutputOf<Name>, PithError> {
  return useSWR(input && [name, input], () => request(name, input as InputOf<Name>), {
    revalidateOnFocus: false,
    dedupingInterval: 100,
    shouldRetryOnError: !!options.refreshInterval,
    errorRetryInterval: 500,
    ...options,
  });
}

export function useTool<Data>(
  name: ToolName,
  args: Record<string, unknown> | undefined,
): SWRResponse<ToolReply<Data>, PithError> {
  return useQuery('tool', args && { name, args }) as SWRResponse<ToolReply<Data>, PithError>;
}

export function refresh(...names: ActionName[]): Promise<unknown> {
  return mutate((key) => Array.isArray(key) && names.includes(key[0]));
}

/** Runs changes, shows their failures, and asks again for what they have outdated. */
export function useChange(...outdated: ActionName[]): {
  isBusy: boolean;
  change<Name extends ActionName>(name: Name, input: InputOf<Name>, done?: (output: OutputOf<Name>) => void): void;
} {
  const [isBusy, setBusy] = useState(false);
  return {
    isBusy,
    change(name, input, done) {
      setBusy(true);
      request(name, input)
        .then(done, (error: unknown) => notify(messageOf(error), 'bad'))
        .finally(() => {
          setBusy(false);
          void refresh(...outdated);
        });
    },
  };
}
