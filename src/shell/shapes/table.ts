const FEWEST_ROWS_TO_HOIST = 3;

/** Removes padding, and says once a column that is the same in every row. Text that is not one table stays. */
export function squeezeTable(lines: string[]): string[] {
  const starts = [...(lines[0] ?? '').matchAll(/(?<=^| {2}|\t)\S/g)].map(({ index }) => index);
  const isAligned = (line: string): boolean => starts.every((start) => !line[start - 1]?.trim());
  if (starts.length < 2 || starts[0] !== 0 || !lines.every(isAligned)) return lines;
  const [header, ...rows] = lines.map((line) => starts.map((start, at) => line.slice(start, starts[at + 1]).trim()));
  const isConstant = header.map(
    (_, column) =>
      column > 0 && rows.length >= FEWEST_ROWS_TO_HOIST && rows.every((row) => row[column] === rows[0][column]),
  );
  const constants = header.flatMap((name, column) => (isConstant[column] ? `${name}=${rows[0][column]}` : []));
  const varying = [header, ...rows].map((row) => row.filter((_, column) => !isConstant[column]).join('\t'));
  return constants.length ? [`[in every row: ${constants.join(', ')}]`, ...varying] : varying;
}
