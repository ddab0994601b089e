import type { ReactNode } from 'react';

interface Props<Row> {
  rows: Row[];
  keyOf(row: Row): string | number;
  /** By heading. A leading `#` aligns a column of numbers. */
  columns: Record<string, (row: Row) => ReactNode>;
  empty: ReactNode;
}

export function Table<Row>({ rows, keyOf, columns, empty }: Props<Row>): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <div className="scroll">
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading} className={classOf(heading)}>
                {heading.replace('#', '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([heading, cellOf]) => (
                <td key={heading} className={classOf(heading)}>
                  {cellOf(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function classOf(heading: string): string | undefined {
  return heading.startsWith('#') ? 'number' : heading === 'Actions' ? 'actions' : undefined;
}
