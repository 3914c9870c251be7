// Names that are too long for their place. tests/support/vectors.tsv holds this and the terminal to the same results.
import { cached } from "./memo.js";

/** A name keeps so much on each side of a difference. */
const WORD_REACH = 10;
/** In fewer characters, the start of a name says more than scraps of it. */
const TOO_FEW_TO_SPLIT = 12;

/**
 * The brackets around each letter. Counting from both ends leaves out one that has no partner, as in operator<.
 * @param {string[]} letters
 */
export function bracketDepths(letters) {
  /** @type {(sequence: string[], opening: string, closing: string) => number[]} */
  const count = (sequence, opening, closing) => {
    let depth = 0;
    return sequence.map((letter) => {
      if (depth && closing.includes(letter)) depth--;
      return opening.includes(letter) ? depth++ : depth;
    });
  };
  const backwards = count([...letters].reverse(), ">)", "<(").reverse();
  return count(letters, "<(", ">)").map((depth, i) => Math.min(depth, backwards[i]));
}

/**
 * The word at a letter, from that letter outwards.
 * @param {string[]} letters
 * @param {number} middle
 */
function* wordAround(letters, middle) {
  yield middle;
  for (const step of [1, -1]) {
    for (let far = 1; far <= WORD_REACH && /\w/.test(letters[middle + step * far] ?? ""); far++) {
      yield middle + step * far;
    }
  }
}

/** @typedef {{letters: string[], byNeed: number[]}} Spelling */
/** @type {Map<string, Spelling>} */
const spellings = new Map();

/**
 * Its letters, and their places from the most needed to the least: by depth, and outside brackets from both ends.
 * @param {string} text
 */
function spellingOf(text) {
  return cached(spellings, text, () => {
    const letters = [...text];
    /** @type {number[][]} */
    const levels = [[]];
    bracketDepths(letters).forEach((depth, place) => (levels[depth] ??= []).push(place));
    const [outside, ...inside] = levels;
    const fromBothEnds = outside.map((_, i) => outside[i % 2 ? outside.length - (i + 1) / 2 : i / 2]);
    return { letters, byNeed: [fromBothEnds, ...inside].flat() };
  });
}

/**
 * @param {Spelling} spelling
 * @param {number} most
 * @param {number[]} differences the words at these letters come before all else
 */
function abridged({ letters, byNeed }, most, differences) {
  const last = letters.length - 1;
  const words = differences.flatMap((place) => [...wordAround(letters, Math.min(place, last))]);
  /** @type {Set<number>} */
  const kept = new Set();
  /** @param {number} place */
  const isGap = (place) => place >= 0 && place <= last && !kept.has(place);
  let length = 1; // the letters that are kept, and an ellipsis for each gap
  for (const place of words.concat(byNeed.slice(0, most))) {
    if (kept.has(place)) continue;
    length += Number(isGap(place - 1)) + Number(isGap(place + 1));
    if (length > most) break;
    kept.add(place);
  }
  const places = [...kept].sort((a, b) => a - b);
  return places.map((place) => (isGap(place - 1) ? "…" : "") + letters[place]).join("") + (isGap(last) ? "…" : "");
}

/**
 * What is in <> or () gives way first, from the inside out, and then the middle. Where a rival would look the same, the
 * word in which they differ stays.
 * @param {{text: string, rivals: string[]}} name
 * @param {number} most characters
 */
export function shortName(name, most) {
  if (name.text.length <= most) return name.text;
  const own = spellingOf(name.text);
  if (most < TOO_FEW_TO_SPLIT) return `${own.letters.slice(0, most - 1).join("")}…`;
  const plain = abridged(own, most, []);
  const differences = name.rivals
    .filter((rival) => rival[0] === name.text[0])
    .map(spellingOf)
    .filter((rival) => abridged(rival, most, []) === plain)
    .map((rival) => [...own.letters, ""].findIndex((letter, i) => letter !== rival.letters[i]));
  return differences.length ? abridged(own, most, differences) : plain;
}
