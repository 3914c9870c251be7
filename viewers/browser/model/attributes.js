// Reading the XML's elements and attributes.

/** The positions in an attribute that holds a statistic. */
export const FIELD = { sum: 0, min: 1, minRank: 2, max: 3, maxRank: 4, scatter: 5 };

/**
 * @param {Element | undefined} element
 * @param {string} name
 */
export function attribute(element, name) {
  return element?.getAttribute(name) ?? "";
}

/**
 * Laying out a text of many thousands of characters is slow, and nobody reads it.
 * @param {string} text
 */
export function clipped(text, longest = 300) {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/**
 * An attribute as it is shown: characters that would break or reorder a line are spelled out.
 * @param {Element | undefined} element
 * @param {string} name
 */
export function textAttribute(element, name) {
  return attribute(element, name).replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    if (character === "\n" || character === "\t") return character === "\n" ? "\\n" : "\\t";
    return Array.from(new TextEncoder().encode(character), (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join(
      ""
    );
  });
}

/**
 * @param {Element | undefined} element
 * @param {string} name
 */
export function numbersAttribute(element, name) {
  const text = attribute(element, name);
  return text ? text.split(" ").map(Number) : [];
}

/**
 * Lists of numbers, with semicolons between them.
 * @param {Element | undefined} element
 * @param {string} name
 */
export function groupsAttribute(element, name) {
  const text = attribute(element, name);
  return text ? text.split(";").map((group) => group.trim().split(" ").map(Number)) : [];
}

/**
 * @param {Element | undefined} parent
 * @param {string} tag
 */
export function childrenNamed(parent, tag) {
  const found = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName === tag) found.push(child);
  }
  return found;
}

/**
 * @param {Element | undefined} parent
 * @param {string} tag
 * @returns {Element | undefined}
 */
export function childNamed(parent, tag) {
  return childrenNamed(parent, tag)[0];
}
