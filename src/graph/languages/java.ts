import { type Rules, words } from '../rules.ts';

const BOXES = { Integer: 'int', Long: 'long', Float: 'float', Double: 'double', Boolean: 'boolean', String: 'String' };

export const java: Partial<Rules> = {
  packages: 'declared',
  findModule: (_project, _fromPath, specifier) => ({ package: specifier }),
  importsInFull: true,
  builtInPackage: 'java.lang',
  namesBases: true,
  unboundNames: 'external',
  self: ['this'],
  selfTypes: [],
  implicitSelf: true,
  inherited: {
    byAll: words('toString hashCode equals getClass clone finalize notify notifyAll wait'),
    byMany:
      words(`add addAll append apply await call cancel clear close compare contains containsKey count empty execute
      flush forEach format get getMessage getName hasNext indexOf init initialValue insert interrupt isEmpty iterator join
      keySet length lock mark next offer paint parse peek poll pop print println push put putAll read release remove
      removeAll repaint replace reset run set size skip sleep sort start stop stream submit take toArray unlock update
      validate values write`),
    byType: {
      Object: [],
      Serializable: [],
      Cloneable: [],
      Runnable: ['run'],
      Callable: ['call'],
      Closeable: ['close'],
      AutoCloseable: ['close'],
      Comparable: ['compareTo'],
      Supplier: ['get'],
      Consumer: words('accept andThen'),
      Function: words('apply andThen compose'),
      Predicate: words('test and or negate'),
      Comparator: words('compare reversed thenComparing thenComparingInt thenComparingLong thenComparingDouble'),
      Iterable: words('iterator forEach spliterator'),
      Iterator: words('hasNext next remove forEachRemaining'),
    },
  },
  privateToFile: /^(@?\w+ )*private /,
  callsLocals: false,
  overloads: true,
  literals: { string: 'String', character: 'char', integer: 'int', float: 'double', boolean: 'boolean' },
  conversions: {
    String: words('CharSequence Comparable Serializable'),
    Class: ['Type'],
    boolean: ['Boolean'],
    char: words('int long float double Character'),
    byte: words('short int long float double Byte Number'),
    short: words('int long float double Short Number'),
    int: words('long float double Integer Number Comparable'),
    long: words('float double Long Number Comparable'),
    float: words('double Float Number'),
    double: words('Double Number'),
    Boolean: ['boolean'],
    Character: ['char'],
    Integer: words('Number int long float double'),
    Long: words('Number long float double'),
    Float: words('Number float double'),
    Double: words('Number double'),
    array: [],
  },
  topTypes: ['Object'],
  knownResults: {
    class: 'Class',
    getClass: 'Class',
    ...Object.fromEntries(
      words('toString substring trim getName toLowerCase toUpperCase format replace').map((name) => [name, 'String']),
    ),
    ...Object.fromEntries(words('length size indexOf hashCode ordinal').map((name) => [name, 'int'])),
    ...Object.fromEntries(words('equals isEmpty contains').map((name) => [name, 'boolean'])),
    charAt: 'char',
    ...Object.fromEntries(words('byte short int long float double boolean').map((type) => [`${type}Value`, type])),
    ...Object.fromEntries(
      Object.entries(BOXES).flatMap(([box, primitive]) => [
        [`${box}.*`, primitive],
        [`${box}.valueOf`, box],
      ]),
    ),
  },
  elementMembers: words(`get getOrDefault computeIfAbsent remove next peek poll pop take first last getFirst getLast
    removeFirst removeLast getValue orElse orElseGet orElseThrow`),
  containerMembers: words('iterator listIterator stream values filter sorted distinct limit subList findFirst findAny'),
  identityFunctions: words('requireNonNull checkNotNull unmodifiableList'),
};
