import { expect, test } from 'vitest';
import { allLinks, checkLinks } from '../graph/support.ts';
import { Project } from '../support/project.ts';

async function outlineOf(path: string, text: string) {
  const snapshot = await new Project({ [path]: text }).snapshot();
  const { symbols } = snapshot.outline(snapshot.fileAt(path));
  return symbols.map(({ line, endLine, qualifiedName }) => `${line}-${endLine} ${qualifiedName}`);
}

test.each([
  [
    'MySQL',
    `CREATE TABLE IF NOT EXISTS \`carts\` (
  id INT UNSIGNED COMMENT 'the cart\\'s, own',
  KEY by_id (id)
) ENGINE=InnoDB;
DELIMITER $$
CREATE DEFINER=root PROCEDURE empty_cart(IN n INT) BEGIN
  IF n > 0 THEN SELECT CASE n WHEN 1 THEN 2 END; END IF;
  CREATE TEMPORARY TABLE scratch (a INT);
END$$
CREATE FUNCTION one() RETURNS INT RETURN 1;`,
    ['1-4 carts', '2-2 carts.id', '6-9 empty_cart', '10-10 one'],
  ],
  [
    'SQL Server',
    `CREATE TABLE [dbo].[carts] ([id] INT IDENTITY, CONSTRAINT pk PRIMARY KEY NONCLUSTERED (id))
GO
CREATE OR ALTER PROC dbo.empty_cart @n INT AS
  SET NOCOUNT ON;
  DELETE FROM carts;
GO`,
    ['1-1 carts', '1-1 carts.id', '3-5 empty_cart'],
  ],
  [
    'Oracle',
    `CREATE OR REPLACE FUNCTION price RETURN NUMBER IS
  total NUMBER;
BEGIN
  RETURN total;
END;
/
/* CREATE VIEW old AS SELECT 1; */
CREATE SEQUENCE ids;`,
    ['1-5 price', '8-8 ids'],
  ],
  [
    'PostgreSQL',
    `CREATE FUNCTION price() RETURNS int AS $body$
BEGIN EXECUTE 'CREATE TABLE t (a int)'; END
$body$ LANGUAGE plpgsql;
COPY carts (owner) FROM stdin;
O'Hara
\\.
CREATE INDEX ON carts (owner);
CREATE TABLE settings (key varchar(20), rate numeric(4, 2));`,
    ['1-3 price', '8-8 settings', '8-8 settings.key', '8-8 settings.rate'],
  ],
])('the definitions of %s', async (_, text, expected) => {
  expect(await outlineOf('schema.sql', text)).toEqual(expected);
});

test('SQL that only names a routine does not call it', async () => {
  const text = `CREATE FUNCTION due(timestamp) RETURNS date AS $_$ SELECT 1 $_$ LANGUAGE sql;
ALTER FUNCTION public.due(timestamp without time zone) OWNER TO shop;
SELECT due(1);`;
  const links = await allLinks(new Project({ 'a.sql': text }));
  expect(links.filter(({ name }) => name === 'due').map(({ line }) => line)).toEqual([3]);
});

test('Julia constants with parameters, and enums', async () => {
  const text = 'const Row{T} = Vector{T}\nconst global LIMIT = 3\n@enum State open paid';
  expect(await outlineOf('a.jl', text)).toEqual(['1-1 Row', '2-2 LIMIT', '3-3 State']);
});

test('PowerShell that the grammar stumbles on', async () => {
  const text = `[Flags()]
enum State { Open }
function Find-Item($line) {
    switch -regex ($line) {
        "^(?<name>$($names.Keys -join '|'))\\s+(\\S*)$" {
            Get-Content $root/items/list
        }
    }
}
function Clear-Cart { Set-Location $root\\.. }`;
  const snapshot = await new Project({ 'a.ps1': text }).snapshot();
  expect(snapshot.outline(snapshot.fileAt('a.ps1')).hasSyntaxErrors).toBeUndefined();
  expect(await outlineOf('a.ps1', text)).toEqual(['2-2 State', '2-2 State.Open', '3-9 Find-Item', '10-10 Clear-Cart']);
});

test('an OCaml name means the definition before it, unless that is recursive', async () => {
  const text = `let pay n = n
let first () = pay 1
let pay n = pay (n + 1)
let last () = pay 2
let rec even n = odd n
and odd n = even n
let rec loop n = loop n`;
  const links = await allLinks(new Project({ 'a.ml': text }));
  expect(links.map(({ line, target }) => `${line}>${target?.symbol.line}`).join(' ')).toBe('2>1 3>1 4>3 5>6 6>5 7>7');
});

test('a Julia function with methods elsewhere is not settled by its file', () =>
  checkLinks({
    'bag.jl': 'weigh(bag::Bag) = 1',
    'cart.jl': `tare() = 0
weigh(cart::Cart) = weigh(cart.bag) + tare() # => weigh: ambiguous; tare: tare`,
  }));

test('a Nix parameter hides a function', () =>
  checkLinks({
    'a.nix': `let
  pay = n: n;
  a = pay: pay 1; # => pay: local
  b = { pay }: pay 1; # => pay: local
  c = n: pay n; # => pay: pay
in a`,
  }));

test('GDScript follows class_name and extends', () =>
  checkLinks({
    'lib/cart.gd': 'class_name ShopCart extends Priced\nstatic func make():\n\tpass',
    'lib/priced.gd': 'class_name Priced\nfunc price():\n\tpass',
    'timer.gd': 'func start():\n\tpass',
    'sale.gd': 'extends ShopCart\nfunc run():\n\tprice() # => price: price@lib/priced.gd',
    'main.gd': `extends Node
func run(cart: ShopCart, timer: Timer):
\tShopCart.make() # => make: make@lib/cart.gd
\tcart.price() # => price: price@lib/priced.gd
\ttimer.start() # => start: external`,
  }));
