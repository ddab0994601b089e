import { sha256 } from '../support/text.ts';

/** The folder beside an index for what was worked out from one root's files. It goes when the index forgets the root. */
export function keptResultsFolder(indexPath: string, root: string): string {
  return `${indexPath}.${sha256(root).slice(0, 16)}`;
}
