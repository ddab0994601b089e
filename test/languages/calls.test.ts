import { expect, test } from 'vitest';
import { graphOf } from '../../src/graph/graph.ts';
import { lookUpSymbol } from '../../src/graph/lookup.ts';
import { checkLinks } from '../graph/support.ts';
import { Project } from '../support/project.ts';

test('Rust follows modules, re-exports, crates and impl blocks', () =>
  checkLinks({
    'core/Cargo.toml': '[package]\nname = "shop-core"',
    'core/src/lib.rs':
      'mod store;\n#[macro_use]\nmod macros;\npub use store::{cart::{self, Cart}, *};\npub fn tax() {}',
    'core/src/macros.rs': 'macro_rules! check { ($e:expr) => {} }',
    'core/src/store/mod.rs':
      'pub mod cart;\nmod ext;\npub struct Item;\nimpl Item { pub fn cost(&self) {} }\nfn tax() {}',
    'core/src/store/ext.rs': `use super::cart::Cart;
pub trait Show { fn show(&self) {} }
impl Show for Cart {}
impl Cart { pub fn clear(&self) {} }
pub trait Twice { fn twice(&self) {} }
impl<T: Show> Twice for T {}`,
    'core/src/store/cart.rs': `use super::{ext::Twice, Item};
pub struct Cart { first: Option<Item>, items: Vec<Item> }
impl Cart {
    pub fn load() -> Result<Self, ()> {}
    fn first(&self) {
        super::tax(); // => tax: tax@core/src/store/mod.rs
        crate::tax(); // => tax: tax@core/src/lib.rs
        if let Some(item) = &self.first { item.cost() } // => cost: Item.cost
        for item in self.items.iter() { check!(item.cost()) } // => cost: Item.cost; check: check
        self.items.clear(); // => clear: external
        self.show(); self.twice(); // => show: Show.show; twice: Twice.twice
    }
}
fn tax() {}
mod tests {
    fn run() { super::tax() } // => tax: tax@core/src/store/cart.rs
}`,
    'app/Cargo.toml': '[package]\nname = "app"',
    'app/src/main.rs': `use shop_core::{cart, Cart as Basket, Item};
fn main() {
    let shared = std::sync::Arc::new(Basket::load()?); // => load: Cart.load
    shared.clone().clear(); // => clear: Cart.clear
    cart::Cart::load().unwrap().clear(); // => clear: Cart.clear
    Item::cost(&Item); // => cost: Item.cost
}`,
  }));

const C_PROJECT = {
  'include/io.h': 'int io_read(void);\nint io_poll(void);\n#ifdef _WIN32\n#define unlink(p) _unlink(p)\n#endif',
  'src/io.c': '#include "io.h"\nstatic int step(void) {}\nint io_read(void) {}\nint puts(char *s) {}',
  'src/darwin.c':
    '#include "io.h"\nint io_poll(void) {}\nvoid run(void) { io_poll(); } // => io_poll: io_poll@src/darwin.c',
  'src/linux.c': 'int io_poll(void) {}',
  'app/main.c': `#include <io.h>
static int step(void);
int main(int (*io_done)(void)) {
  io_read(); // => io_read: io_read@src/io.c
  io_poll(); // => io_poll: io_poll@src/linux.c
  step(); // => step: step@app/main.c
  io_done(); // => io_done: local
  puts(""); unlink(""); // => puts: ambiguous; unlink: ambiguous
}
static int step(void) {}`,
};

test('C leads from a header to the definition', () => checkLinks(C_PROJECT));

test("a prototype and each platform's definition have the same callers", async () => {
  const snapshot = await new Project(C_PROJECT).snapshot();
  const callers = lookUpSymbol(snapshot, 'io_poll').map((unit) => graphOf(snapshot).callers(unit));
  expect(callers.map((edges) => edges.some(({ from }) => snapshot.nameOf(from) === 'main'))).toEqual([
    true,
    true,
    true,
  ]);
});

test('C++ follows namespaces, receivers and overloads to the definition', () =>
  checkLinks({
    'cart.h': `#define SHOP_BEGIN_NAMESPACE namespace lib {
namespace shop {
struct Base { void log() {} };
class Cart : public Base { public: void add(int n, int times = 1); void add(const char* name); };
void reset();
}
namespace other { void reset(); }
SHOP_BEGIN_NAMESPACE
inline void version() {}
SHOP_END_NAMESPACE`,
    'cart.cpp': `#include "cart.h"
namespace shop {
void Cart::add(int n, int times) { log(); } // => log: Base.log
void Cart::add(const char* name) {}
void reset() {}
}`,
    'other.cpp': 'namespace other { void reset() {} }',
    'main.cpp': `#include "cart.h"
void run(std::unique_ptr<shop::Cart> cart, std::vector<int> list) {
  cart->add(1); // => add: Cart.add@cart.cpp(int n, int times)
  cart->add("tea"); // => add: Cart.add@cart.cpp(const char* name)
  shop::reset(); // => reset: reset@cart.cpp
  other::reset(); // => reset: reset@other.cpp
  lib::version(); // => version: version
  list.add(1); // => add: external
}`,
  }));

test('Kotlin follows packages, companions, extensions and trailing lambdas', () =>
  checkLinks({
    'a/Cart.kt': `package shop
class Item { fun cost() = 1 }
class Cart(val items: List<Item>) {
    fun find(id: Int) {}
    fun find(test: (Item) -> Boolean) {}
    companion object { fun load(): Cart = Cart(listOf()) }
}
fun String.shout() {}`,
    'a/More.kt': 'package shop\nfun Cart.empty() { find(1) } // => find: Cart.find(id',
    'b/Cart.kt': 'package other\nclass Cart { fun find(id: Int) {} }',
    'Main.kt': `import shop.*
fun main() {
    val cart = Cart.load() // => load: Cart.load
    cart.find { item -> item.cost() > 1 } // => find: Cart.find(test
    cart.empty() // => empty: Cart.empty
    for (item in cart.items) item.cost() // => cost: Item.cost
    "a".shout() // => shout: String.shout
}`,
  }));

test('Swift follows extensions, protocols and labels', () =>
  checkLinks({
    'Cart.swift': `protocol Shown {}
class Cart {
    func add(item: Int, times: Int = 1) {}
    func add(named name: String) {}
    func add(_ count: Int, done: () -> Void) {}
}`,
    'More.swift': 'extension Cart: Shown { func clear() {} }\nextension Shown { func show() {} }',
    'Main.swift': `func run(stored: Cart?, list: [Int]) {
    guard let cart = stored else { return }
    cart.add(item: x) // => add: Cart.add(item
    cart.add(named: x) // => add: Cart.add(named
    cart.add(x) { } // => add: Cart.add(_ count
    cart.clear(); cart.show() // => clear: Cart.clear; show: Shown.show
    list.clear() // => clear: external
}`,
  }));

test('PHP follows namespaces, traits and documented types', () =>
  checkLinks({
    'a.php': '<?php namespace Shop;\ntrait Logs { function log() {} }\nclass Cart { use Logs; function add() {} }',
    'b.php': '<?php namespace Other;\nclass Cart { function add() {} }',
    'c.php': `<?php namespace App;
use Shop\\Cart;
class Page {
  /** @var \\Other\\Cart */
  private $old;
  function __construct(private Cart $cart) {}
  function show() {
    $this->cart->add(); // => add: Cart.add@a.php
    $this->old->add(); // => add: Cart.add@b.php
    (new Cart())->log(); // => log: Logs.log
  }
}`,
  }));

test('Ruby follows constants, mixins, reopened classes and class methods', () =>
  checkLinks({
    'lib/cart.rb': `module Shop
  module Logs
    def log; end
  end
  class Cart
    include Logs
    class << self
      def call(request); end
    end
    def call(env); end
  end
end`,
    'lib/more.rb': 'class Shop::Cart\n  def clear\n    log # => log: Shop.Logs.log\n  end\nend',
    'spec/a_spec.rb': 'describe "a" do\n  def fake; end\nend',
    'main.rb': `require 'cart'
cart = Shop::Cart.new
cart.clear # => clear: Shop.Cart.clear
cart.call(1) # => call: Shop.Cart.call(env)
Shop::Cart.call(1) # => call: Shop.Cart.call(request)
fake() # => fake: ambiguous`,
  }));

test("a method of an unknown receiver is not taken for the caller's own", () =>
  checkLinks({
    'a.dart': 'class A {\n  void clear() {}\n  void run(x) {\n    x.list()..clear(); // => clear: ambiguous\n  }\n}',
    'a.gd': 'func clear():\n\tpass\nfunc run(x):\n\tx.items.clear() # => clear: ambiguous',
    'a.sh': 'run() {\n  other # => other: ambiguous\n}',
    'b.sh': 'other() { :; }',
  }));
