export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function isoTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}

/** `2026-03-14`, in UTC. */
export function isoDay(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}

/** `40s`, `12m`, `3h` or `9d`. */
export function duration(ms: number): string {
  if (ms < 2 * MINUTE_MS) return `${Math.max(0, Math.round(ms / 1000))}s`;
  if (ms < 2 * HOUR_MS) return `${Math.round(ms / MINUTE_MS)}m`;
  return ms < 2 * DAY_MS ? `${Math.round(ms / HOUR_MS)}h` : `${Math.round(ms / DAY_MS)}d`;
}

export function ago(ms: number): string {
  return `${duration(Date.now() - ms)} ago`;
}
