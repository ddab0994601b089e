import { test } from 'vitest';
import { checkLinks } from './support.ts';

test('Python: imports, receivers, narrowing and the standard library', () =>
  checkLinks({
    'src/shop/__init__.py': 'from .cart import Cart as Basket\nfrom . import clock\n',
    'src/shop/clock.py': 'def time(): pass\ndef append(x): pass\ndef timed(f): return f\n',
    'src/shop/cart.py': `
class Item:
    def price(self): pass
class Base:
    def total(self): pass
    def clear(self): pass
class Cart(Base):
    def __init__(self, items: "list[Item]"):
        self.items = items
        self.gift = Item()
    @property
    def first(self) -> Item | None: ...
    @classmethod
    def empty(cls):
        return cls([])  # => cls: Cart
    def total(self):
        super().total()  # => total: Base.total
        self.clear()  # => clear: Base.clear
        self.gift.price()  # => price: Item.price
        self.first.price()  # => price: Item.price
        return [item.price() for item in self.items]  # => price: Item.price
`,
    'app.py': `
import time
import shop.cart
from shop import Basket, clock
from shop.cart import *
@clock.timed  # => timed: timed
def run(thing, callback):
    time.time()  # => time: external
    clock.time()  # => time: time
    names = []
    names.append(1)  # => append: external
    Basket.empty().total()  # => empty: Cart.empty; total: Cart.total
    shop.cart.Item()  # => Item: Item
    callback()  # => callback: local
    if isinstance(thing, Item):
        thing.price()  # => price: Item.price
    match thing:
        case Cart():
            thing.total()  # => total: Cart.total
    thing.price()  # => price: ambiguous
    item = Item()
    item.price()  # => price: Item.price
    if thing:
        item = callback()
    item.price()  # => price: ambiguous
    sorted(names, key=clock.append)  # => append: append
`,
  }));

test('TypeScript: paths, workspaces, re-exports, generics and callbacks', () =>
  checkLinks({
    'tsconfig.json': '{ /* c */ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, } }',
    'packages/kit/package.json': '{"name": "@acme/kit", "exports": {"./text": {"import": "./dist/text.js"}}}',
    'packages/kit/src/text.ts': 'export function shout() {}\n',
    'src/lib/index.ts': "export * from './mail.js';\nexport { default as make } from './make';\n",
    'src/lib/make.ts':
      "import { Mailer } from './mail';\nexport default async function build() { return new Mailer(); }\n",
    'src/lib/mail.ts': `
export interface On {
  <T>(run: (mailer: Mailer) => T): T
  <T>(name: string, run: (box: Box<Mailer>) => T): T
}
export class Mailer { send() {} }
export class Box<T> { take(): T {} }
export class Outbox {
  on: On;
  constructor(private mailer: Mailer) {}
  send() { this.mailer.send(); } // => send: Mailer.send
}
`,
    'src/app.tsx': `
import { shout } from '@acme/kit/text';
import * as lib from '@/lib';
import { make, Outbox } from '@/lib';
import { send } from 'elsewhere';
const Title = () => <h1 />;
export async function main(box: Outbox, other: unknown, all: lib.Mailer[]) {
  shout(); // => shout: shout
  send(); // => send: external
  (await make()).send(); // => make: build; send: Mailer.send
  box.on('x', (given) => given.take().send()); // => take: Box.take; send: Mailer.send
  all.forEach((each) => each.send()); // => send: Mailer.send
  if (other instanceof Outbox) other.send(); // => send: Outbox.send
  return <Title />; // => Title: Title
}
`,
  }));

test('JavaScript: CommonJS, prototypes and objects of functions', () =>
  checkLinks({
    'queue.js': `
function Queue() { this.items = []; }
Queue.prototype.push = function (item) {
  this.items.push(item); // => push: external
  this.drain(); // => drain: Queue.drain
};
Queue.prototype.drain = function () {};
module.exports = Queue;
`,
    'utils.js': 'function trim() {}\nmodule.exports = { trim, pad() {} };\n',
    'main.js': `
const Line = require('./queue');
const { trim: cut, pad } = require('./utils');
new Line().push(1); // => Line: Queue; push: Queue.push
cut(); // => cut: trim
pad(); // => pad: pad
require('./utils').trim(); // => trim: trim
/** @param {Line} line */
function flush(line) { line.drain(); } // => drain: Queue.drain
`,
  }));

test('Java: packages, static imports, nested types and overloads', () =>
  checkLinks({
    'a/Text.java': `package a;
public class Text {
  public static class Builder { public Builder add(int n) {} public Builder add(String s) {} public Builder add(Shape s) {} }
  public Text(int size) {}
  public Text() { this(1); } // => this: Text.Text(int
  public static void log(Object... all) {}
}`,
    'a/Shape.java': 'package a;\npublic interface Shape { double area(); }',
    'b/Square.java': `package b;
import a.*;
import java.util.List;
import static a.Text.log;
class Square implements Shape {
  public double area() {}
  void add(Object other, List<Shape> shapes) {
    log(area(), 2); // => log: Text.log; area: Square.area
    new Text(); // => Text: Text.Text()
    var builder = new Text.Builder();
    builder.add("a" + 1) // => add: Text.Builder.add(String
      .add(this); // => add: Text.Builder.add(Shape
    shapes.add(this); // => add: external
    shapes.get(0).area(); // => area: Shape.area
    if (other instanceof Square square) square.area(); // => area: Square.area
  }
}`,
  }));

test('C#: namespaces, partial classes, extension methods and #if', () =>
  checkLinks({
    'Map.cs': 'namespace Lib;\npublic partial class Map { public void Clear() {} }\n',
    'Generic.cs': 'namespace Lib;\npublic class Map<T> : Map { public T First() {} }\n',
    'More.cs': `namespace Lib {
  public partial class Map {
#if FAST
    void Fast() { Clear(); } // => Clear: Map.Clear
#else
    void Slow() { Clear(); } // => Clear: Map.Clear
#endif
  }
  public static class Extensions { public static void Dump(this Map map, int depth = 1) {} }
}`,
    'Use.cs': `using Lib;
namespace App {
  class Use {
    void Run(object thing) {
      var map = new Map<Map>();
      map.First().Clear(); // => First: Map.First; Clear: Map.Clear
      map?.Dump(); // => Dump: Extensions.Dump
      if (thing is Map found) found.Clear(); // => Clear: Map.Clear
      new System.Collections.Generic.List<int>().Clear(); // => Clear: external
    }
  }
}`,
  }));

test('Go: modules, packages, embedded structs and several results', () =>
  checkLinks({
    'go.mod': 'module example.com/app\n',
    'store/store.go':
      'package store\ntype Base struct{}\ntype Store struct {\n\t*Base\n}\nfunc Open() (s *Store, err error) {}\n',
    'store/close.go': 'package store\nfunc (b *Base) Close() {}\n',
    'main.go': `package main
import (
	"os"
	db "example.com/app/store"
)
func main(all []db.Store) {
	s, _ := db.Open() // => Open: Open
	s.Close() // => Close: Base.Close
	os.Open("x") // => Open: external
	for _, each := range all {
		each.Close() // => Close: Base.Close
	}
}
`,
  }));
