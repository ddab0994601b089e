import { appendFileSync, readFileSync } from 'node:fs';

/** One line of a run log: one query, call or trial. */
export interface Measurement {
  /** Measurements with the same set and tool are summarised together. */
  set: string;
  tool: string;
  repo?: string;
  group?: string;
  id?: string;
  /** Names that end in `_ms` are summarised by their median, the rest by their mean. */
  metrics: Record<string, number>;
  /** Average within each repository first, so that each counts the same. */
  perRepository?: boolean;
  detail?: unknown;
}

export class RunLog {
  readonly records: Measurement[] = [];

  constructor(private readonly file?: string) {}

  add(record: Measurement): void {
    this.records.push(record);
    if (this.file) appendFileSync(this.file, `${JSON.stringify(record)}\n`);
  }
}

export function readJsonLines<Row>(file: string): Row[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line) as Row);
}
