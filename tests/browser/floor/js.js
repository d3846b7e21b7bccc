// Finds the browser's APIs that JavaScript uses, by their names in MDN's data. It asks TypeScript where each name is
// declared, which tells a canvas's `reset` from a form's. A member of a value of type `any` is not found.

import { SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";

import { usesInCss } from "./css.js";
import { entryOf } from "./support.js";

const TAKE_A_SELECTOR = ["querySelector", "querySelectorAll", "closest", "matches"];
const EVENT_TARGETS = ["Window", "Document", "Element", "HTMLElement"];
const OPTIONS = { allowJs: true, checkJs: true, strict: true, lib: ["lib.esnext.d.ts", "lib.dom.d.ts"], types: [] };

/** Gives `{file, feature, line}` for each use in these files, whose paths are absolute. */
export function usesInJs(files) {
  const api = new API();
  try {
    const program = api.createProgram(files, OPTIONS);
    const finder = new Finder(program);
    return files.flatMap((file) => finder.usesIn(program.getSourceFile(file)).map((use) => ({ file, ...use })));
  } finally {
    api.close();
  }
}

class Finder {
  #checker;
  #dom;
  /** For each of the DOM's interfaces, the first that extends it. The data lists a mixin's members under that. */
  #heirs = new Map();

  constructor(program) {
    this.#checker = program.getProject().checker;
    this.#dom = program.getSourceFile(program.getSourceFileNames().find((name) => name.endsWith("/lib.dom.d.ts")));
    for (const { name, heritageClauses } of this.#dom.statements) {
      for (const base of heritageClauses?.[0].types ?? []) {
        const baseName = (base.expression ?? base.typeName).text;
        if (!this.#heirs.has(baseName)) this.#heirs.set(baseName, name.text);
      }
    }
  }

  usesIn(source) {
    const uses = [];
    const visit = (node) => {
      for (const feature of this.#featuresOf(node)) {
        uses.push({ feature, line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1 });
      }
      node.forEachChild(visit);
    };
    visit(source);
    return uses;
  }

  #featuresOf(node) {
    if (node.kind === SyntaxKind.StringLiteral) return featuresOfArgument(node);
    if (node.kind !== SyntaxKind.Identifier) return [];
    const declarations = this.#symbolOf(node)?.declarations ?? [];
    return declarations
      .filter(({ path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path))
      .flatMap((declaration) => this.#featuresDeclared(declaration.resolve(), node.text));
  }

  /** What a name stands for. A key in braces stands for the member that is set or taken there. */
  #symbolOf(name) {
    const owner = name.parent.name === name || name.parent.propertyName === name ? name.parent.parent : undefined;
    const type = owner && this.#typeOfBraces(owner);
    if (!type) return this.#checker.getSymbolAtLocation(name);
    return this.#checker.getPropertyOfType(this.#checker.getNonNullableType(type), name.text);
  }

  #typeOfBraces(node) {
    if (node.kind === SyntaxKind.ObjectBindingPattern) return this.#checker.getTypeAtLocation(node);
    if (node.kind !== SyntaxKind.ObjectLiteralExpression) return undefined;
    const isAssigned = node.parent.expression?.getText() === "Object.assign";
    return isAssigned
      ? this.#checker.getTypeAtLocation(node.parent.arguments[0])
      : this.#checker.getContextualType(node);
  }

  #featuresDeclared({ parent }, name) {
    // `declare var URL: {…}` and `interface MapConstructor {…}` have the static members.
    if (parent.kind === SyntaxKind.TypeLiteral) return [`api.${parent.parent.name?.text}.${name}_static`];
    if (parent.kind !== SyntaxKind.InterfaceDeclaration) {
      return [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`, `javascript.builtins.Intl.${name}`];
    }
    const owner = parent.name.text;
    if (parent.getSourceFile() !== this.#dom) return builtinFeatures(owner, name);
    return [`api.${entryOf(`api.${owner}`) ? owner : this.#heirs.get(owner)}.${name}`];
  }
}

/** The features that a member of one of the language's own types may be. The data names some types otherwise. */
function builtinFeatures(owner, name) {
  const type = owner.replace(/^Readonly|Constructor$/g, "").replace("IteratorObject", "Iterator");
  const types = /\d.*Array$/.test(type) ? [type, "TypedArray"] : [type, `Intl.${type}`];
  return types.map((one) => `javascript.builtins.${one}.${name}`);
}

/** The features that a string names, as a selector or an event. */
function featuresOfArgument({ parent, text }) {
  if (parent.kind !== SyntaxKind.CallExpression) return [];
  const called = (parent.expression.name ?? parent.expression).text;
  if (TAKE_A_SELECTOR.includes(called)) return usesInCss(text, "selectorList").map(({ feature }) => feature);
  return called === "addEventListener" ? EVENT_TARGETS.map((target) => `api.${target}.${text}_event`) : [];
}
