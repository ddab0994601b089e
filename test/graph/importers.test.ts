import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphOf } from '../../src/graph/graph.ts';
import { importersOf } from '../../src/graph/importers.ts';
import { importsOf } from '../../src/graph/imports.ts';
import { Project } from '../support/project.ts';

async function importers(project: Project, path: string) {
  const { structured } = await project.call('get_module_dependents', { path });
  return structured.imported_by.map((importer) => importer.path);
}

test('importers are found by an include with no folder, and not by a library header named like a type', async () => {
  const project = new Project({
    'lib/text_base.h': 'class string_view {};',
    'lib/core.h': '#include "text_base.h"\n',
    'lib/other.cpp': '#include <string_view>\n#include "core.h"\n',
    'app/cart.dart': 'class Cart {}',
    'app/page.dart': "import 'cart.dart';\n",
  });
  expect(await importers(project, 'lib/text_base.h')).toEqual(['lib/core.h']);
  expect(await importers(project, 'app/cart.dart')).toEqual(['app/page.dart']);
});

test('a Java file is imported by those that import one of its members', async () => {
  const project = new Project({
    'shop/Cart.java': 'package shop;\npublic class Cart { public static class Line {} public static void empty() {} }',
    'old/Cart.java': 'package old;\npublic class Cart { public static class Line {} }',
    'web/A.java': 'package web;\nimport shop.Cart.Line;\nclass A {}',
    'web/B.java': 'package web;\nimport static shop.Cart.empty;\nclass B {}',
    'web/C.java': 'package web;\nimport static shop.Cart.*;\nclass C {}',
    'web/D.java': 'package web;\nimport old.Cart.Line;\nclass D {}',
  });
  expect(await importers(project, 'shop/Cart.java')).toEqual(['web/A.java', 'web/B.java', 'web/C.java']);
});

test('a Kotlin function is not taken for the package of its name, nor a private one for its namesake', async () => {
  const project = new Project({
    'Dsl.kt': 'package web\nfun json() {}\nprivate fun String.slug() = 1\n',
    'Slug.kt': 'package web\nfun Int.slug() = 2\n',
    'Json.kt': 'package web.json\nclass Json private constructor() {\n  class Tree\n}\n',
    'Function.kt': 'import web.json\nfun a() {}\n',
    'Type.kt': 'import web.json.Json\nfun b() {}\n',
    'Member.kt': 'import web.json.Json.Tree\nfun c() {}\n',
    'Package.kt': 'import web.json.*\nfun d() {}\n',
    'Extension.kt': 'import web.slug\nfun e() {}\n',
  });
  expect(await importers(project, 'Dsl.kt')).toEqual(['Function.kt']);
  expect(await importers(project, 'Slug.kt')).toEqual(['Extension.kt']);
  expect(await importers(project, 'Json.kt')).toEqual(['Member.kt', 'Package.kt', 'Type.kt']);
});

test('those who take a name through other modules import the file that it comes from', async () => {
  const project = new Project({
    'shop/cart.py': 'class Cart: pass\n',
    'shop/other.py': 'class Cart: pass\n',
    'shop/__init__.py': 'from .cart import Cart as Basket\n',
    'web/page.py': 'from shop import Basket\n',
    'web/whole.py': 'from shop import cart\n',
    'web/namesake.py': 'from shop.other import Cart\n',
    'ui/button.ts': 'export default function Button() {}\n',
    'ui/index.ts': "import Button from './button';\nexport { Button };\n",
    'kit.ts': "export * from './ui';\n",
    'app/form.ts': "import { Button } from '../kit';\n",
  });
  expect(await importers(project, 'shop/cart.py')).toEqual(['shop/__init__.py', 'web/page.py', 'web/whole.py']);
  expect(await importers(project, 'ui/button.ts')).toEqual(['app/form.ts', 'ui/index.ts']);
});

test('an import need not spell the path of its file', async () => {
  const project = new Project({
    'tsconfig.json': '{"compilerOptions": {"baseUrl": ".", "paths": {"theme": ["kit/src/colours.ts"]}}}',
    'kit/package.json': '{"name": "@shop/kit", "exports": {".": "./src/main.ts", "./forms": "./src/inputs.ts"}}',
    'kit/src/main.ts': 'export const a = 1;\n',
    'kit/src/inputs.ts': 'export const b = 1;\n',
    'kit/src/colours.ts': 'export const c = 1;\n',
    'app.config.ts': 'export const d = 1;\n',
    'web/a.ts': "import '@shop/kit';\n",
    'web/b.ts': "import '@shop/kit/forms';\n",
    'web/c.ts': "import 'theme';\n",
    'web/d.ts': "import 'app.config';\n",
  });
  const found = [];
  for (const path of ['kit/src/main.ts', 'kit/src/inputs.ts', 'kit/src/colours.ts', 'app.config.ts'])
    found.push(await importers(project, path));
  expect(found).toEqual([['web/a.ts'], ['web/b.ts'], ['web/c.ts'], ['web/d.ts']]);
});

test('a style sheet or data file is imported by the scripts that name it', async () => {
  const project = new Project({
    'ui/page.module.css': '.page { color: red }\n',
    'ui/texts.json': '{"title": "Shop"}\n',
    'ui/page.tsx': "import styles from './page.module.css';\nimport texts from './texts.json';\n",
    'ui/app.tsx': "import './page';\n",
  });
  expect(await importers(project, 'ui/page.module.css')).toEqual(['ui/page.tsx']);
  expect(await importers(project, 'ui/texts.json')).toEqual(['ui/page.tsx']);
});

const NAMES = ['Cart', 'Order', 'Price'];

/** Each statement is written from a specifier and two names. */
const LANGUAGES = {
  Python: {
    paths: ['a/__init__.py', 'a/one.py', 'a/b/__init__.py', 'a/b/two.py', 'a/b/one.py', 'main.py'],
    specifiers: ['a', 'a.one', 'a.b', 'a.b.two', 'a.b.one', '.', '..', '.one', '..one', '.b', '.b.two', '.two'],
    statements: [
      (_, name) => `class ${name}: pass`,
      (from, name) => `from ${from} import ${name}`,
      (from, name, other) => `from ${from} import ${name} as ${other}`,
      (from) => `from ${from} import *`,
      (from, name) => `from ${from} import one as ${name}`,
    ],
  },
  TypeScript: {
    paths: ['a/index.ts', 'a/one.ts', 'a/b/index.ts', 'a/b/two.ts', 'a/b/one.ts', 'main.ts'],
    specifiers: ['.', '..', './one', '../one.js', './b', './b/two', './two', './a', './a/b/one', '../../main'],
    statements: [
      (_, name) => `export class ${name} {}`,
      (_, name) => `export default class ${name} {}`,
      (from, name) => `import { ${name} as own } from '${from}';`,
      (from, name) => `export { ${name} } from '${from}';`,
      (from, name, other) => `export { ${name} as ${other} } from '${from}';`,
      (from, name, other) => `import { ${name} as ${other} } from '${from}'; export { ${other} };`,
      (from, name, other) => `import own${name} from '${from}'; export { own${name} as ${other} };`,
      (from) => `import own from '${from}'; export default own;`,
      (from, name) => `export * as ${name} from '${from}';`,
      (from) => `export * from '${from}';`,
      (from) => `export { default } from '${from}';`,
      (_, name, other) => `class ${name} {} export { ${name} as ${other} };`,
    ],
  },
};

test.each(Object.entries(LANGUAGES))('%s importers are those found by resolving every import', async (_, language) => {
  const { paths, specifiers, statements } = language;
  const name = fc.constantFrom(...NAMES);
  const statement = fc.tuple(fc.constantFrom(...statements), fc.constantFrom(...specifiers), name, name);
  const text = fc
    .array(statement, { minLength: 2, maxLength: 5 })
    .map((lines) => lines.map(([write, ...words]) => `${write(...words)}\n`).join(''));
  const project = new Project();
  let passedOn = 0;
  for (const texts of fc.sample(fc.tuple(...paths.map(() => text)), {
    seed: 3,
    numRuns: 60,
  })) {
    project.write(Object.fromEntries(paths.map((path, at) => [path, texts[at]])));
    const graph = graphOf(await project.snapshot());
    const models = graph.snapshot.files.map((file) => graph.model(file));
    const all = models.flatMap((model) => importsOf(model).map((each) => ({ ...each, path: model.path })));
    passedOn += all.filter((each) => each.paths.length > 1).length;
    for (const target of models) {
      const expected = all.filter(({ path, paths }) => path !== target.path && paths.includes(target.path));
      const found = importersOf(target, graph.shortlist).flatMap(({ path, facts }) =>
        facts.map((fact) => ({ path, fact })),
      );
      const lines = (imports) => imports.map(({ path, fact }) => `${path}:${fact.line}`).sort();
      expect(lines(found), `${target.path} in ${JSON.stringify(texts)}`).toEqual(lines(expected));
    }
  }
  expect(passedOn).toBeGreaterThan(10);
});
