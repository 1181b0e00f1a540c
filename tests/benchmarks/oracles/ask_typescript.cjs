// Prints the TypeScript compiler's uses of sampled definitions, as usage_scores.py describes.
// Usage: node ask_typescript.cjs TYPESCRIPT_PACKAGE FOLDER SEED COUNT
const crypto = require("crypto");
const path = require("path");

const [typescript, given, seed, count] = process.argv.slice(2);
const ts = require(path.resolve(typescript));
const folder = path.resolve(given);
const paths = ts.sys.readDirectory(folder, [".ts", ".tsx"], ["**/node_modules"]).sort();
const program = ts.createProgram(paths, {
  strict: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
});
const checker = program.getTypeChecker();

function placeOf(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return [path.relative(folder, file.fileName), line];
}

function isDefinition(node) {
  if (!node.name || ts.isComputedPropertyName(node.name) || !node.name.text) return false;
  if (ts.isVariableDeclaration(node)) return ts.isSourceFile(node.parent.parent.parent);
  if (ts.isFunctionDeclaration(node)) return Boolean(node.body);
  if (ts.isClassElement(node) || ts.isTypeElement(node)) {
    return ts.isClassDeclaration(node.parent) || ts.isInterfaceDeclaration(node.parent);
  }
  const kinds = ["ClassDeclaration", "InterfaceDeclaration", "TypeAliasDeclaration", "EnumDeclaration"];
  return ts.isEnumMember(node) || kinds.some((kind) => node.kind === ts.SyntaxKind[kind]);
}

// The declarations that an identifier uses; undefined if it only declares something.
function declarationsUsedBy(name) {
  const parent = name.parent;
  let symbol;
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === name) {
    symbol = checker.getShorthandAssignmentValueSymbol(parent);
  } else if (ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === name) {
    if (!ts.isObjectBindingPattern(parent.parent) || parent.dotDotDotToken) return undefined;
    symbol = checker.getTypeAtLocation(parent.parent).getProperty(name.text);
  } else if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent) || ts.isImportClause(parent)) {
    symbol = checker.getSymbolAtLocation(name);
  } else if (parent.name === name && !ts.isPropertyAccessExpression(parent)) {
    return undefined;
  } else {
    symbol = checker.getSymbolAtLocation(name);
  }
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return symbol?.declarations ?? [];
}

const definitions = [];
const uses = new Map();
const answered = new Map();
const add = (map, key, place) => (map.get(key) ?? map.set(key, []).get(key)).push(place);

function visit(node) {
  if (isDefinition(node)) definitions.push(node);
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
    const declarations = declarationsUsedBy(node) ?? [];
    if (declarations.length) add(answered, node.text, placeOf(node));
    for (const declaration of declarations) add(uses, declaration, placeOf(node));
  }
  ts.forEachChild(node, visit);
}
for (const file of paths) visit(program.getSourceFile(file));

const lot = (node) => crypto.hash("sha1", `${seed} ${placeOf(node.name)} ${node.name.text}`);
const drawn = definitions.map((node) => [lot(node), node]).sort(([a], [b]) => a.localeCompare(b));
const entries = drawn.slice(0, Number(count)).map(([, node]) => {
  const [file, line] = placeOf(node.name);
  const name = node.name.text;
  return { path: file, name, line, uses: uses.get(node) ?? [], answered: answered.get(name) ?? [] };
});
console.log(JSON.stringify(entries));
