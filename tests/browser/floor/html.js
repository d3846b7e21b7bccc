// Finds the elements and attributes that HTML uses, by their names in MDN's data.

import { parse } from "parse5";

/** Gives `{feature, line}` for each use. */
export function usesInHtml(text) {
  return usesIn(parse(text, { sourceCodeLocationInfo: true }));
}

function usesIn(node) {
  const line = node.sourceCodeLocation?.startLine;
  const own = node.tagName ? featuresOf(node).map((feature) => ({ feature, line })) : [];
  return [...own, ...((node.content ?? node).childNodes ?? []).flatMap(usesIn)];
}

function featuresOf({ tagName, attrs }) {
  const element = `html.elements.${tagName}`;
  const ofAttribute = ({ name, value }) => [
    `html.global_attributes.${name}`,
    `${element}.${name}`,
    `${element}.${name}.${value}`,
    `${element}.${name}_${value}`,
  ];
  return [element, ...attrs.flatMap(ofAttribute)];
}
