import type { Block } from './edits.ts';
import { isOnPath, pithCommand, posixLine } from './launch.ts';

export const INSTRUCTION_LINES = [
  'Pith indexes this repository and is always fresh. Use its MCP tools, or their commands, before grep and whole-file reads.',
  '- `search_source` (`pith search QUERY`): find code by name, idea or bug report.',
  '- `pack_context` (`pith pack TASK`): the code that a task needs, in one reply.',
  '- `read_source` (`pith read PATH`): a file, its outline, or the parts that matter.',
  '- `inspect_symbol` (`pith inspect NAME`): a definition with its callers.',
  '- `get_impact_slice` (`pith impact NAME`): what a change affects, and its tests.',
  '- `get_repo_map` (`pith map`): an overview.',
  '- `pith -c "COMMAND"` runs a build, test or lint and keeps only errors and the verdict; `pith expand HANDLE` gives the rest.',
];

/** The same for every client, because several may read one file. */
export function instructionBlock(env: NodeJS.ProcessEnv, preamble?: string): Block {
  const location = isOnPath('pith', env)
    ? []
    : [`- \`pith\` is not on the PATH; run it as: ${posixLine(pithCommand())}`];
  return {
    comment: (words) => `<!-- ${words} -->`,
    lines: [...INSTRUCTION_LINES, ...location],
    isOwnLine: (line) =>
      /^Pith indexes |^- `\w+` \(`pith [^`]+`\): |^- `pith( -c "COMMAND"` runs|` is not on) /.test(line),
    launch: /^- `pith` is not on the PATH; run it as: (.*)/m,
    preamble,
  };
}
