import type { Session } from '../../operations/session.ts';

export function dashboardSession({ identity, folder }: Pick<Session, 'identity' | 'folder'>): Session {
  return { surface: 'dashboard', identity, folder, format: 'both', toolsets: new Set(['admin']) };
}
