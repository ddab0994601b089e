import { languageById } from '../languages/table.ts';
import { countBy, sum } from '../support/collections.ts';
import type { Graph } from './graph.ts';

export interface ResolutionRates {
  files_examined: number;
  files_total: number;
  calls: number;
  by_status: Record<string, number>;
  /** Of the calls that may lead to a symbol of the repository. */
  resolved_rate: number | null;
}

/** How calls resolve, in files drawn evenly from the repository that hold about `maxLines` together. */
export function resolutionRates(graph: Graph, maxLines: number): ResolutionRates {
  const files = graph.snapshot.files.filter(({ language }) => languageById(language));
  const stride = Math.ceil(sum(files.map(({ content }) => content.lineCount)) / maxLines) || 1;
  const examined = files.filter((_, index) => index % stride === 0);
  const links = examined.flatMap((file) => graph.linksIn(file, { uses: false }));
  const byStatus = countBy(links, ({ status }) => status);
  const { resolved = 0, ambiguous = 0, unresolved = 0 } = byStatus;
  const inside = resolved + ambiguous + unresolved;
  return {
    files_examined: examined.length,
    files_total: files.length,
    calls: links.length,
    by_status: byStatus,
    resolved_rate: inside ? Number((resolved / inside).toFixed(3)) : null,
  };
}
