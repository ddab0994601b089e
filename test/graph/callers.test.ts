import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { checkLinks } from './support.ts';

test('JavaScript: a var hides an outer function in its whole function', () =>
  checkLinks({
    'a.js': `function pay() {}
function after(x) {
  if (x) { var pay = x.f; }
  pay(); // => pay: local
}
function before(x) {
  pay(); // => pay: local
  { var { pay } = x; }
}
function loop(all) {
  for (var pay of all) {}
  return () => pay(); // => pay: local
}
function apart(x) {
  { let pay = x; }
  x(() => { var pay; });
  pay(); // => pay: pay
}`,
  }));

test('Java: an inner class may inherit a name from a library', () =>
  checkLinks({
    'Shop.java': `import java.util.ArrayList;
class Shop {
  public void clear() {}
  public String toString() {}
  private void audit() {}
  static void log() {}
  private int size() {}
  static void sort(Object order) {}
  void open() {
    new ArrayList<String>() {
      void reset() {
        clear(); // => clear: ambiguous
        audit(); log(); // => audit: Shop.audit; log: Shop.log
        size(); sort(null); // => size: ambiguous; sort: ambiguous
        Shop.this.clear(); // => clear: Shop.clear
      }
    };
    new Runnable() {
      public void run() { clear(); } // => clear: Shop.clear
    };
  }
  class Shelf extends ArrayList<String> {
    void reset() { clear(); } // => clear: ambiguous
  }
  class Till {
    void reset() { clear(); toString(); } // => clear: Shop.clear; toString: external
  }
}`,
  }));

test('Julia: a method added to a function of Base does not get every call', () =>
  checkLinks({
    'Shop.jl': 'module Shop\nimport Base: first, push!\nimport Base.last\ninclude("bag.jl")\nend',
    'check.jl': 'import Shop: tare',
    'bag.jl': `Base.length(bag::Bag) = 1
function Base.show(io, bag::Bag) end
push!(bag::Bag, x) = 1
last(bag::Bag) = 1
tare() = 0
function use(all)
  length(all) # => length: ambiguous
  show(all) # => show: ambiguous
  push!(all, 1) # => push!: ambiguous
  last(all) # => last: ambiguous
  tare() # => tare: tare
end`,
  }));

test('Java: constructor references', () =>
  checkLinks({
    'Shop.java': `class Item { Item(String name) {} }
class Box<T> { Box() {} Box(T one) {} }
class Shop {
  void open() {
    make(Item::new); // => Item: Item.Item
    make(Box<Item>::new); // => Box: Box
  }
}`,
  }));

test('C#: new() takes the declared type', () =>
  checkLinks({
    'Shop.cs': `namespace App;
class Item { public Item() {} public Item(int count) {} }
class Box<T> { public Box(T one) {} }
class Shop {
  Item first = new(); // => Item: Item.Item()
  Item? Second { get; } = new(2); // => Item: Item.Item(int
  void Open() {
    App.Item third = new(3); // => Item: Item.Item(int
    Box<int> box = new(1); // => Box: Box.Box
  }
}`,
  }));

test('JavaScript: a method named by a string', () =>
  checkLinks({
    'a.js': `class Cart { copy() { return new Cart(); } pay() {} }
const cart = new Cart();
cart['copy']().pay(); // => copy: Cart.copy; pay: Cart.pay
cart?.["pay"](); // => pay: Cart.pay`,
  }));

test('Rust: a folder of modules, opened without its crate', () =>
  checkLinks({
    'mod.rs': 'use crate::elsewhere::log;\nmod cart;\nfn run() {\n  log(); // => log: external\n}',
    'cart.rs': 'use crate::run;\nfn total() {\n  run(); // => run: run\n}',
  }));

test('C++: a prototype is not defined in a namespace whose name only starts alike', () =>
  checkLinks({
    'net.h': 'namespace network { void open(); }',
    'a.cpp': 'namespace net { void open() {} }',
    'b.cpp': '#include "net.h"\nnamespace network { void open() {} }',
    'main.cpp': '#include "net.h"\nint main() {\n  network::open(); // => open: open@b.cpp\n}',
  }));

test('calls that count as built in are listed for a repository that holds the built-in package', async () => {
  const project = new Project({
    'java/lang/Thread.java': 'package java.lang;\npublic class Thread { public static void sleep(long time) {} }',
    'web/Page.java': 'package web;\nclass Page { void show() { Thread.sleep(1); } }',
  });
  const { text } = await project.call('get_impact_slice', { symbol_id: 'Thread.sleep' });
  expect(text).toContain('Page.show');
});

test('a static C function is called from another file only if that includes its own', async () => {
  const project = new Project({
    'part.c': 'static int helper(void) { return 1; }\n',
    'other.c': 'int other(void) { return helper(); }\n',
  });
  const callers = async () => (await project.call('get_impact_slice', { symbol_id: 'part.c:helper' })).text;
  expect(await callers()).not.toContain('other.c');
  project.write({ 'all/whole.c': '#include "../part.c"\nint whole(void) { return helper(); }\n' });
  expect(await callers()).toContain('all/whole.c');
  project.write({ 'all/whole.c': '', 'near.c': '#include "part.c"\nint near(void) { return helper(); }\n' });
  expect(await callers()).toContain('near.c');
});
