import { aliasKey, callKey, lastSegment, useKey } from '../languages/references.ts';
import type { Edge, Graph, Link } from './graph.ts';
import { rulesFor } from './languages/index.ts';
import type { FileModel } from './model/model.ts';
import { followed, valueOfReference } from './resolve/bindings.ts';
import { memberOf } from './resolve/members.ts';
import { moduleValue } from './resolve/modules.ts';
import { type Origin, valueReference } from './resolve/values.ts';

/** The unit of `library` that another repository, written in `language`, reaches by an import. */
export function unitImportedAs(library: Graph, language: string, { module, members }: Origin): number | undefined {
  const { family } = rulesFor(language);
  // Any file of the family can ask, but one near the root has the fewest settings of its own.
  const [asker] = library.snapshot.files
    .filter((file) => rulesFor(file.language).family === family)
    .sort((a, b) => a.path.split('/').length - b.path.split('/').length);
  if (!asker || !module || module.startsWith('.')) return undefined;
  const file: FileModel = library.model(asker);
  const target = file.workspace.memo.ask(file, () => {
    let reference = valueReference(moduleValue(file, module));
    for (const member of members.length ? members : ['default'])
      reference = followed(memberOf(valueOfReference(reference, 'value'), member, 'call', file), 'call');
    return reference?.bindings.find(({ symbol }) => symbol >= 0);
  });
  return target && file.workspace.unitOf(target);
}

/** A link of `client` that leaves it, as an edge to a unit of `library`. */
export function edgeAcross(client: Graph, library: Graph, link: Link): Edge | undefined {
  const to = link.origin && unitImportedAs(library, client.snapshot.fileOf(link.from).language, link.origin);
  return to === undefined ? undefined : { ...link, to, status: 'resolved', confidence: 0.9, reason: 'import' };
}

/** The calls in `client` of a unit of `library`. */
export function callersAcross(client: Graph, library: Graph, unit: number): Edge[] {
  const name = lastSegment(library.snapshot.nameOf(unit));
  const files = new Set([callKey, useKey, aliasKey].flatMap((key) => client.snapshot.filesWith(key(name))));
  return [...files]
    .flatMap((file) => client.linksIn(file, { uses: false }))
    .filter((link) => link.origin && (link.name === name || link.origin.members.at(-1) === name))
    .flatMap((link) => edgeAcross(client, library, link) ?? [])
    .filter(({ to }) => to === unit);
}
