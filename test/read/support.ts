import type { Project } from '../support/project.ts';

/** Python with a doc string, a comment and a few lines in each function. */
export function pythonModule(functions: number, name = 'step') {
  const body = (n: number) =>
    [
      `def ${name}_${n}(value, limit=${n}):`,
      `    """Apply rule ${n} to a value."""`,
      '    # keep it in range',
      ...Array.from({ length: 8 }, (_, line) => `    value = min(value * ${line + 2} + ${n}, limit)`),
      '    return value',
      '',
    ].join('\n');
  return `import os\nfrom json import (\n    dumps,\n)\n\n${Array.from({ length: functions }, (_, n) => body(n)).join('\n')}`;
}

export async function read(project: Project, path: string, args = {}, session = {}) {
  const reply = await project.call('read_source', { path, ...args }, session);
  return { ...reply, ...reply.structured, text: reply.text };
}

/** The numbered source lines of a reply. */
export function shownLines(text: string): [number, string][] {
  return text.split('\n').flatMap((row) => {
    const [, line, content] = /^\+?(\d+)\t(.*)$/s.exec(row) ?? [];
    return line ? [[Number(line), content]] : [];
  });
}

/** Every page of a view, following what each says of the next. */
export async function pages(project: Project, path: string, args: Record<string, unknown>, session = {}) {
  const replies = [];
  for (let mode = args.mode ?? 'auto'; mode; ) {
    const reply = await read(project, path, { ...args, mode }, session);
    if (reply.isError || replies.length > 2000) throw new Error(reply.text);
    replies.push(reply);
    mode = /^\[cut; next: mode=(\S+)\]$/m.exec(reply.text)?.[1];
  }
  return replies;
}

/** The lines of several pages, with those that were cut in two joined again. */
export function joinedLines(replies: { text: string }[]) {
  const lines: [number, string][] = [];
  for (const [line, text] of replies.flatMap(({ text }) => shownLines(text))) {
    const last = lines.at(-1);
    if (last?.[0] === line) last[1] = last[1].slice(0, -1) + text.slice(1);
    else lines.push([line, text]);
  }
  return lines;
}
