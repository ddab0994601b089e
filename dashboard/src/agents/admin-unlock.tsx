import type { ReactNode } from 'react';
import { setAdminToken, useQuery } from '../api.ts';
import { Button, Form } from '../ui/controls.tsx';
import { notify } from '../ui/notices.tsx';

/** Shown only where no person at a terminal started the dashboard. */
export function AdminUnlock(): ReactNode {
  const { data, mutate } = useQuery('agents', {});
  const unlock = async (fields: FormData): Promise<void> => {
    setAdminToken(encodeURIComponent(String(fields.get('token')).trim()));
    if (!(await mutate())?.isAdmin) notify('That is not the admin token.', 'bad');
  };
  if (!data || data.isAdmin) return null;
  return (
    <Form className="banner info" onSubmit={unlock}>
      <span className="grow">
        This dashboard was not started from a terminal, so changes need the token from <code>pith agents token</code>.
      </span>
      <input type="password" name="token" aria-label="Admin token" placeholder="Admin token" autoComplete="off" />
      <Button type="submit">Unlock</Button>
    </Form>
  );
}
