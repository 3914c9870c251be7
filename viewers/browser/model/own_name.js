// Short forms of a qualified name, such as a C++ function's, in which the function's own name stays whole.
import { cached } from "./memo.js";
import { bracketDepths, shortName } from "./short_name.js";

/** Even an own name is shortened beyond this. */
const LONGEST_OWN_NAME = 48;

/** @type {Map<string, string[]>} */
const knownScopes = new Map();

/**
 * The namespaces and classes, and last the own name. Whatever is in <> or () is left out.
 * @param {string} text
 */
function scopesOf(text) {
  const letters = [...text];
  const depths = bracketDepths(letters);
  const outline = letters.map((letter, i) => (!depths[i] ? letter : depths[i - 1] ? "" : "…"));
  return outline.join("").split("::").filter(Boolean);
}

/** @param {string} text one of the profile's names */
function scopesOfName(text) {
  return cached(knownScopes, text, () => scopesOf(text));
}

/**
 * The word that tells it from the nearest name that differs only inside brackets, or "" if there is no such name.
 * @param {{text: string, rivals: string[]}} name
 */
function tellingWord({ text, rivals }) {
  const outline = scopesOfName(text).join("::");
  const twins = rivals.filter((rival) => scopesOfName(rival).join("::") === outline);
  if (!twins.length) return "";
  const place = Math.max(...twins.map((twin) => text.split("").findIndex((letter, i) => letter !== twin[i])));
  return [...text.matchAll(/\w+/g)].find((word) => word.index + word[0].length > place)?.[0] ?? "";
}

/**
 * The usual short name if the own name is whole in it. Else the own name, with the word that tells it from a twin, or with
 * as many of its scopes as fit.
 * @param {{text: string, rivals: string[]}} name
 * @param {number} most characters, which the own name may exceed; 0 for that alone
 */
export function withOwnName(name, most) {
  const scopes = [...scopesOfName(name.text)];
  const longest = Math.max(most, LONGEST_OWN_NAME);
  if (scopes.length < 2) return shortName(name, longest);
  const own = scopes[scopes.length - 1];
  if (most > own.length) {
    const usual = shortName(name, most);
    if (scopesOf(usual).at(-1)?.startsWith(own.split(/[<(]/)[0])) return usual;
    const word = tellingWord(name);
    const told = `${own} …${word}…`;
    if (word && told.length <= most) return told;
  }
  while (scopes.length > 1 && scopes.join("::").length > most) scopes.shift();
  return shortName({ text: scopes.join("::"), rivals: [] }, longest);
}
