// Prints what TypeScript's checker says each call in a repository leads to.
// Usage: node typescript.cjs ROOT, with the paths of the files on standard input and `typescript` 5 on NODE_PATH.
const { readFileSync } = require('node:fs');
const { join, relative } = require('node:path');
const ts = require(require.resolve('typescript', { paths: process.env.NODE_PATH.split(':') }));

const root = process.argv[2];
const files = readFileSync(0, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((path) => join(root, path));
const inRepository = new Set(files);
const configPath = join(root, 'tsconfig.json');
const own = ts.parseJsonConfigFileContent(ts.readConfigFile(configPath, ts.sys.readFile).config ?? {}, ts.sys, root);
const options = {
  ...own.options,
  allowJs: true,
  noEmit: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: undefined,
  types: ['node'],
  typeRoots: [join(process.env.NODE_PATH, '@types')],
};
const host = ts.createCompilerHost(options);
// In a JavaScript repository, declaration files would stand in for the code.
host.fileExists = (path) =>
  (inRepository.has(path) || !path.startsWith(root) || !path.endsWith('.ts')) && ts.sys.fileExists(path);
const program = ts.createProgram(files, options, host);
const checker = program.getTypeChecker();

const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

/** The symbol's declarations, and those of whatever it is only another name for. */
function declarationsOf(first) {
  const found = [];
  for (let symbol = first, hops = 0; symbol && hops < 8; hops++) {
    if (symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const [declaration] = symbol.declarations ?? [];
    if (!declaration) break;
    found.push(...symbol.declarations);
    symbol = aliasedBy(declaration);
  }
  return found;
}

function aliasedBy(node) {
  if (ts.isSourceFile(node)) return undefined;
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent))
    return checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).getText());
  const assignment = ts.isBinaryExpression(node.parent) ? node.parent : node;
  const value = ts.isParameter(node) || node.type ? undefined : (node.initializer ?? assignment.right);
  return value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value))
    ? checker.getSymbolAtLocation(value)
    : undefined;
}

const isFunction = (node) => !!node && (ts.isFunctionLike(node) || ts.isClassLike(node));

/** Functions, classes, members of classes and interfaces, and top-level variables. Parameters and locals are not. */
function isDefinition(node) {
  if (ts.isSourceFile(node)) return false;
  if (isFunction(node) || isFunction(node.initializer) || isFunction(node.expression)) return !ts.isParameter(node);
  if (ts.isBinaryExpression(node) || ts.isBinaryExpression(node.parent))
    return isFunction(node.right ?? node.parent.right);
  if (ts.isVariableDeclaration(node)) return ts.isSourceFile(node.parent.parent.parent);
  return ts.isPropertyDeclaration(node) || (ts.isPropertySignature(node) && ts.isInterfaceDeclaration(node.parent));
}

function visit(node, path) {
  const isTag = ts.isJsxOpeningLikeElement(node) && /^[A-Z]|\./.test(node.tagName.getText());
  let callee =
    ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : isTag ? node.tagName : undefined;
  if (callee && ts.isPropertyAccessExpression(callee)) callee = callee.name;
  if (callee && ts.isMemberName(callee)) {
    const declarations = declarationsOf(checker.getSymbolAtLocation(callee));
    const inside = declarations.filter((each) => inRepository.has(each.getSourceFile().fileName));
    const targets = inside.map((each) => [relative(root, each.getSourceFile().fileName), lineOf(each.name ?? each)]);
    const isOutside = declarations.length > inside.length;
    const isLocal = !inside.some(isDefinition);
    if (declarations.length)
      console.log(
        JSON.stringify({ path, line: lineOf(callee), name: callee.text, targets, isDefined: !isLocal && !isOutside }),
      );
  }
  ts.forEachChild(node, (child) => visit(child, path));
}

for (const file of files) visit(program.getSourceFile(file), relative(root, file));
