import { expect, test } from 'vitest';
import { graphOf } from '../../src/graph/graph.ts';
import { Project } from '../support/project.ts';
import { checkLinks } from './support.ts';

test('a name is found behind many wildcard imports of enums', async () => {
  const enums = [...'ABCDEFGHIJ'].map((letter) => `Kind${letter}`);
  await checkLinks({
    'Cargo.toml': '[package]\nname = "shop"',
    'src/lib.rs': `mod kinds;
${enums.map((name) => `pub use self::${name}::*;`).join('\n')}
pub use self::kinds::*;
fn run() {
    Cart::open().total(); // => open: Cart.open; total: Cart.total
}`,
    'src/kinds.rs': `${enums.map((name) => `pub enum ${name} { ${name}One }`).join('\n')}
pub struct Cart;
impl Cart {
    pub fn open() -> Cart { Cart }
    pub fn total(&self) -> u32 { 1 }
}`,
  });
});

test("a type's bases are not sought in another language", async () => {
  const snapshot = await new Project({
    'cart.go': 'package shop\ntype Cart struct{}\nfunc run(c Cart) { c.Missing() }',
    'cart.rs': 'struct Cart;\ntrait Priced {}\nimpl Priced for Cart {}',
  }).snapshot();
  const graph = graphOf(snapshot);
  expect(graph.linksIn(snapshot.fileAt('cart.go'), { uses: false })).toHaveLength(1);
  expect(graph.workspace.built).toBe(1);
});

test('a submodule is hidden by a definition that its package passes on, and not by an import', () =>
  checkLinks({
    'shop/__init__.py': 'from .total import *\nfrom .cart import *',
    'shop/total.py': 'def total(): pass',
    'shop/cart.py': 'from vendor import prices',
    'shop/prices.py': 'def lowest(): pass',
    'vendor/prices.py': 'def other(): pass',
    'main.py': `from shop import prices, total
total() # => total: total
prices.lowest() # => lowest: lowest`,
  }));
