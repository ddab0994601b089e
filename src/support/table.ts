/** Columns for a terminal: the first flush left, the others flush right. */
export function textTable(cells: string[][]): string {
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  return cells
    .map((row) =>
      row.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]))).join('  '),
    )
    .join('\n');
}

export function grouped(value: number): string {
  return value.toLocaleString('en-US');
}
