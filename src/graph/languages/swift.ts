import { type Rules, words } from '../rules.ts';

/** Whether a call's labels are those of the parameters, in order, with only defaults and closures left out. */
function acceptsLabels(parameters: { header: string; isOptional: boolean }[], labels: (string | undefined)[]): boolean {
  let next = 0;
  for (const { header, isOptional } of parameters) {
    const label = /\w+/.exec(header)?.[0];
    const isUnlabelled = labels[next] === undefined && (label === '_' || /->|Handler|Closure|Block/.test(header));
    if (next < labels.length && (isUnlabelled || labels[next] === label)) next++;
    else if (!isOptional) return false;
    while (header.endsWith('...') && next < labels.length && labels[next] === undefined) next++;
  }
  return next === labels.length;
}

export const swift: Partial<Rules> = {
  packages: 'declared',
  // An import names another module, never a file.
  findModule: () => undefined,
  unboundNames: 'external',
  self: ['self'],
  implicitSelf: true,
  openTypes: true,
  extendsOutside: 'directly',
  overloads: true,
  trailingLambdas: true,
  acceptsLabels,
  indexer: 'subscript',
  literals: { string: 'String', integer: 'Int', float: 'Double', boolean: 'Bool' },
  transparent: ['Optional'],
  elementMembers: words('first last removeFirst removeLast popLast'),
  containerMembers: words('filter sorted reversed values'),
};
