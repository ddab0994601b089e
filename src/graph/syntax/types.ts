import { builtin, type Expression, UNKNOWN } from '../model/model.ts';
import { NAME, Scanner } from './scanner.ts';

const PREFIX =
  /->|<-|\.\.\.|[:*&|^!]|\?(?:\s*(?:extends|super)\b)?|'\w+(?=[ ,>])(?!.*')|@[\w.]+|(?:mut|const|readonly|final|dyn|impl|ref|out|in|params|scoped|struct|extends|some|inout|unique)\b(?=\s+[^\s,={])/y;
const CONNECTOR = /(?:\.|::|\\)(?=\s*[\p{L}_$])/uy;
const SUFFIX = /(?<=\S)\?(?![?.])|[*&](?=\s*[,>)])|\.\.\./y;
// What may stand between angle brackets that hold types and not a comparison.
const TYPE_ARGUMENTS = /<[\w\s.,?[\]:$<>]{0,200}>(?=\s*[(.:{)[,])/y;
const MAX_TYPE_PARTS = 200;

/** Reads a type as any of the supported languages writes it. */
export class TypeReader extends Scanner {
  private parts = 0;

  type(): Expression {
    const options = [this.suffixed()];
    while (this.take(/[|&](?![|&])/y)) options.push(this.suffixed());
    if (this.take(/is\b/y)) return { kind: 'literal', type: 'boolean' };
    if (this.take(/extends\b/y)) {
      this.suffixed();
      return this.eat('?') ? { kind: 'either', options: [this.type(), this.type()] } : UNKNOWN;
    }
    return options.length > 1 ? { kind: 'either', options } : options[0];
  }

  /** `<A, B>`, where it is known to hold types. */
  typeArguments(): Expression[] {
    if (this.file.rules.squareGenerics) return this.eat('[') ? this.list(() => this.type()) : [];
    return this.eat('<') ? this.list(() => this.type(), '>') : [];
  }

  /** `<A, B>` inside an expression. */
  protected possibleTypeArguments(): Expression[] | undefined {
    TYPE_ARGUMENTS.lastIndex = this.at;
    const isLikely =
      !this.file.rules.squareGenerics && this.text[this.at - 1] !== ' ' && TYPE_ARGUMENTS.test(this.text);
    return isLikely ? this.typeArguments() : undefined;
  }

  protected name(): Expression | undefined {
    this.peek();
    const { at, scope } = this;
    const name = this.take(NAME);
    return name ? { kind: 'name', name, at, scope } : undefined;
  }

  protected suffixed(): Expression {
    let type = this.parts++ < MAX_TYPE_PARTS ? this.primaryType() : UNKNOWN;
    while (this.parts < MAX_TYPE_PARTS) {
      if (this.peek() !== '[') {
        const suffix = this.take(SUFFIX);
        if (!suffix) break;
        if (suffix === '?') type = { kind: 'nullable', value: type };
        this.parts++;
        continue;
      }
      this.parts++;
      const start = this.at;
      this.skipBrackets();
      const inside = this.text.slice(start + 1, this.at - 1).trim();
      if (/^['"][\w$]+['"]$/.test(inside)) type = { kind: 'member', object: type, name: inside.slice(1, -1) };
      else type = /^[\s,\d]*$/.test(inside) ? builtin('array', type) : { kind: 'index', object: type };
    }
    return type;
  }

  private primaryType(): Expression {
    while (this.take(PREFIX));
    const landmark = this.takeLandmark();
    if (landmark) return landmark.kind === 'scope' ? landmark : this.named(landmark);
    if (this.file.rules.quotedTypes && this.take(/["']/y)) {
      const quoted = this.type();
      this.take(/["']/y);
      return quoted;
    }
    if (this.takeString()) return { kind: 'literal', type: 'string' };
    if (this.eat('(')) {
      const items = this.list(() => this.tupleItem());
      return items.length === 1 ? items[0] : builtin('tuple', ...items);
    }
    if (this.take(/\[[\w.]*\](?=[\w*[])|chan\b/y)) return builtin('array', this.suffixed());
    if (this.eat('map[')) return builtin('map', ...this.list(() => this.type()), this.suffixed());
    if (this.eat('[')) {
      const items = this.list(() => this.type());
      return builtin(items.length > 1 ? 'tuple' : 'array', ...items);
    }
    if (this.take(/typeof\s/y)) return this.path(this.takeLandmark() ?? this.name() ?? UNKNOWN);
    if (this.take(/import\(/y)) {
      const module = this.takeString()?.slice(1, -1) ?? '';
      return this.eat(')') ? this.named({ kind: 'import', file: this.file, module }) : UNKNOWN;
    }
    this.take(/global::|\\/y);
    const name = this.name();
    return name ? this.named(name) : UNKNOWN;
  }

  private tupleItem(): Expression {
    const { namedResults } = this.file.rules;
    if (namedResults) this.take(/(?!chan |func )\w+ +(?=[^\s,)])/y);
    return this.type();
  }

  private named(first: Expression): Expression {
    const of = this.path(first);
    const typeArguments = this.typeArguments();
    CONNECTOR.lastIndex = this.at;
    return typeArguments.length && CONNECTOR.test(this.text)
      ? this.named(of)
      : { kind: 'type', of, arguments: typeArguments };
  }

  private path(first: Expression): Expression {
    let path = first;
    while (this.parts++ < MAX_TYPE_PARTS && this.take(CONNECTOR))
      path = { kind: 'member', object: path, name: this.take(NAME) ?? '' };
    return path;
  }
}
