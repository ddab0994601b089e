import { type Rules, words } from '../rules.ts';
import { java } from './java.ts';

export const kotlin: Partial<Rules> = {
  packages: 'declared',
  findModule: java.findModule,
  importsInFull: true,
  // A lambda can bring a receiver of any type into scope.
  unboundNames: 'guess',
  self: ['this'],
  selfTypes: [],
  implicitSelf: true,
  openTypes: true,
  extendsOutside: 'directly',
  overloads: true,
  trailingLambdas: true,
  indexer: 'get',
  literals: { string: 'String', character: 'Char', integer: 'Int', float: 'Double', boolean: 'Boolean' },
  conversions: {
    String: words('CharSequence Comparable'),
    Char: [],
    Boolean: [],
    Int: words('Long Short Byte Number Comparable'),
    Long: words('Number Comparable'),
    Double: words('Number Comparable'),
  },
  typeSynonyms: { long: 'Long' },
  elementMembers: words('get getValue first last single find firstOrNull lastOrNull singleOrNull'),
  containerMembers: words('filter sorted sortedBy reversed toList toSet asSequence values'),
  sameTypeMembers: words('apply also copy takeIf'),
  identityFunctions: words('requireNotNull checkNotNull'),
};
