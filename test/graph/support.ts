import { expect } from 'vitest';
import { graphOf, isEdge } from '../../src/graph/graph.ts';
import { Project } from '../support/project.ts';

/** `path:line name -> path:Symbol` for every call, or its status where it has no target. */
export async function allLinks(project: Project, engine = project.engine) {
  const snapshot = await project.snapshot(engine);
  return snapshot.files.flatMap((file) =>
    graphOf(snapshot)
      .linksIn(file, { uses: true })
      .map((link) => ({
        path: file.path,
        line: link.line,
        name: link.name,
        confidence: link.confidence,
        result: isEdge(link) ? snapshot.nameOf(link.to) : link.status,
        target: link.to === undefined ? undefined : { path: snapshot.fileOf(link.to).path, ...snapshot.unit(link.to) },
      })),
  );
}

/**
 * Checks the marks in a project's comments. `=> name: Target` says where the call of `name` on that line leads: to a
 * qualified name, which `@path` or `(part of the signature)` may follow, or to `external`, `local`, `ambiguous` or
 * `unresolved`. Marks are separated by `;`.
 */
export async function checkLinks(files: Record<string, string>) {
  const links = await allLinks(new Project(files));
  const [expected, actual]: string[][] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    text.split('\n').forEach((source, index) => {
      for (const mark of /(?:\/\/|#|--) => (.*)/.exec(source)?.[1].split('; ') ?? []) {
        const [, name, , inFile, inSignature] = /^(\S+): ([^@(]+)(?:@(\S+))?(\(.*)?$/.exec(mark);
        const link = links.findLast((each) => each.path === path && each.line === index + 1 && each.name === name);
        const signature = link?.target?.symbol.signature;
        const details = `${inFile ? `@${link?.target?.path}` : ''}${inSignature ? (signature?.includes(inSignature) ? inSignature : signature) : ''}`;
        expected.push(`${path}:${index + 1} ${mark}`);
        actual.push(`${path}:${index + 1} ${name}: ${link?.result}${details}`);
      }
    });
  }
  expect(expected).not.toEqual([]);
  expect(actual).toEqual(expected);
}
