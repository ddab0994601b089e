import type { ReactNode } from 'react';
import { sum } from '../../../src/support/collections.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

interface Titled {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, note, actions }: Titled): ReactNode {
  return (
    <header>
      <div>
        <h1>{title}</h1>
        <p className="muted">{note}</p>
      </div>
      <div className="row">{actions}</div>
    </header>
  );
}

export function Card({ title, note, actions, children }: Titled & { children?: ReactNode }): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <p className="muted">{children}</p>
    </div>
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Failure({ error }: { error?: Error }): ReactNode {
  return (
    error && (
      <p className="banner bad" role="alert">
        {error.message}
      </p>
    )
  );
}

interface LoadedProps<Data> {
  query: { data?: Data; error?: Error };
  children(data: Data): ReactNode;
}

/** A failure is never shown as an empty list. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>): ReactNode {
  if (error) return <Failure error={error} />;
  return data === undefined ? <div className="loading" role="status" aria-label="Loading" /> : children(data);
}

interface BarsProps {
  values: [label: string, value: number][];
  format(value: number): string;
}

const MOST_BARS = 8;

/** Labelled values, each with a bar in proportion to the largest. The last of too many stand as one. */
export function Bars({ values: all, format }: BarsProps): ReactNode {
  const rest = all.length > MOST_BARS ? all.slice(MOST_BARS - 1) : [];
  const values = all.slice(0, all.length - rest.length).sort((a, b) => b[1] - a[1]);
  if (rest.length) values.push([`${rest.length} more`, sum(rest.map(([, value]) => value))]);
  const largest = Math.max(...values.map(([, value]) => Math.abs(value)));
  return (
    <dl className="bars">
      {values.map(([label, value]) => (
        <div key={label}>
          <dt title={label}>{label}</dt>
          <meter className={value < 0 ? 'negative' : undefined} aria-hidden max={largest} value={Math.abs(value)} />
          <dd>{format(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
