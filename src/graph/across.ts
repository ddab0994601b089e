import type { Snapshot } from '../index/snapshot.ts';
import { aliasKey, callKey, lastSegment, useKey } from '../languages/references.ts';
import { groupBy, memoized } from '../support/collections.ts';
import type { Edge, Graph, Link } from './graph.ts';
import { isKin, rulesFor } from './languages/index.ts';
import { followed, valueOfReference } from './resolve/bindings.ts';
import { memberOf } from './resolve/members.ts';
import { moduleValue } from './resolve/modules.ts';
import { type Origin, valueReference } from './resolve/values.ts';

/** By family of languages, the files nearest the root first: those have the fewest settings of their own. */
const askersOf = memoized(({ files }: Snapshot) => {
  const byDepth = files.map((file) => ({ file, depth: file.path.split('/').length })).sort((a, b) => a.depth - b.depth);
  return groupBy(
    byDepth.map(({ file }) => file),
    ({ language }) => rulesFor(language).family,
  );
});

/** The unit of `library` that another repository, written in `language`, reaches by an import. */
function unitImportedAs(library: Graph, language: string, { module, members }: Origin): number | undefined {
  const [asker] = askersOf(library.snapshot).get(rulesFor(language).family) ?? [];
  if (!asker || !module || module.startsWith('.')) return undefined;
  const file = library.model(asker);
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
  const rules = rulesFor(library.snapshot.fileOf(unit).language);
  const renaming = new Set(client.snapshot.filesWith(aliasKey(name)));
  return [
    ...new Set([...client.snapshot.filesWith(callKey(name)), ...client.snapshot.filesWith(useKey(name)), ...renaming]),
  ]
    .filter((file) => isKin(file, rules))
    .flatMap((file) => (renaming.has(file) ? client.linksIn(file, { uses: false }) : client.callsNamed(file, name)))
    .filter((link) => link.origin && (link.name === name || link.origin.members.at(-1) === name))
    .flatMap((link) => edgeAcross(client, library, link) ?? [])
    .filter(({ to }) => to === unit);
}
