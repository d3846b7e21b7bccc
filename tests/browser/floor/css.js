// Finds the features that CSS uses, by their names in MDN's data.

import { parse, walk } from "css-tree";

import { data } from "./support.js";

/** Every function's feature, by its name. They are at any depth of `css.types`, as in "color.light-dark". */
const FUNCTIONS = new Map(functionsIn(data.css.types, "css.types"));

function functionsIn(entries, path) {
  return Object.entries(entries).flatMap(([name, entry]) => {
    if (name === "__compat") return [];
    const own = entry.__compat?.description?.startsWith(`<code>${name}()`) ? [[name, `${path}.${name}`]] : [];
    // Of two with one name, the outer one comes last and so counts.
    return [...functionsIn(entry, `${path}.${name}`), ...own];
  });
}

/** Gives `{feature, line}` for each use. The context is css-tree's, such as "selectorList". */
export function usesInCss(text, context = "stylesheet") {
  const uses = [];
  const onParseError = (error) => {
    throw error;
  };
  walk(parse(text, { context, positions: true, parseCustomProperty: true, onParseError }), function (node) {
    uses.push(...featuresOf(node, this).map((feature) => ({ feature, line: node.loc.start.line })));
  });
  return uses;
}

function featuresOf(node, { rule, atrule, declaration }) {
  const property = `css.properties.${declaration?.property}`;
  const nesting = rule ? ["css.selectors.nesting"] : [];
  switch (node.type) {
    case "Rule":
      return nesting;
    case "Atrule":
      return [`css.at-rules.${node.name}`, ...nesting];
    case "Feature":
      return [`css.at-rules.${atrule?.name ?? "media"}.${node.name}`];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return [`css.selectors.${node.name}`];
    case "Nth":
      return node.selector ? ["css.selectors.nth-child.of_syntax"] : [];
    case "Declaration":
      return [`css.properties.${node.property}`];
    case "Identifier":
      return [`${property}.${node.name}`];
    case "Dimension":
      return [`css.types.length.${node.unit}`];
    case "Function": {
      const feature = FUNCTIONS.get(node.name) ?? `${property}.${node.name}`;
      return node.children.first?.name === "from" ? [feature, `${feature}.relative_syntax`] : [feature];
    }
    default:
      return [];
  }
}
