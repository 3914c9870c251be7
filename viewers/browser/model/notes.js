// What the writer of the file worked out for the page: findings, warnings, positions, efficiencies and spikes.
import { readShares } from "./activities.js";
import {
  attribute,
  childNamed,
  childrenNamed,
  groupsAttribute,
  numbersAttribute,
  textAttribute
} from "./attributes.js";

/** @typedef {{text: string, node: number | undefined}[]} Note a sentence, in parts that may each link to a node */
/**
 * The last two are NaN without a timeline.
 * @typedef {Record<"parallel" | "loadBalance" | "communication" | "serialisation" | "transfer", number>} Efficiency
 */
/** @typedef {{step: number, node: number, rank: number}} Spike with its cause, of which either part may be NaN */
/** @typedef {ReturnType<typeof readPeak>} Peak */
/** @typedef {ReturnType<typeof readNotes>} Notes */

/** @param {Element} element */
function readPart(element) {
  const node = element.hasAttribute("node") ? Number(attribute(element, "node")) : undefined;
  return { text: textAttribute(element, "text"), node };
}

/**
 * The ranks, which stand before the first colon, are the link.
 * @param {Element} element
 * @returns {Note}
 */
function readPosition(element) {
  const { text, node } = readPart(element);
  const [ranks] = text.split(": ", 1);
  return [
    { text: ranks, node },
    { text: text.slice(ranks.length), node: undefined }
  ];
}

/**
 * NaN if it is missing.
 * @param {Element | undefined} element
 * @param {string} name
 */
export function fractionAttribute(element, name) {
  return parseFloat(attribute(element, name));
}

/**
 * @param {Element} element
 * @returns {Efficiency}
 */
export function readEfficiency(element) {
  return {
    parallel: fractionAttribute(element, "parallel"),
    loadBalance: fractionAttribute(element, "load-balance"),
    communication: fractionAttribute(element, "communication"),
    serialisation: fractionAttribute(element, "serialisation"),
    transfer: fractionAttribute(element, "transfer")
  };
}

/**
 * @param {Element} element
 * @returns {Spike}
 */
function readSpike(element) {
  const [step, node, rank] = ["step", "node", "rank"].map((name) => fractionAttribute(element, name));
  return { step, node, rank };
}

/** @param {Element} element */
function readPeak(element) {
  const holders = childNamed(element, "holders");
  return {
    text: textAttribute(element, "text"),
    lines: childrenNamed(element, "line").map((line) => textAttribute(line, "text")),
    title: textAttribute(holders, "title"),
    key: textAttribute(holders, "key"),
    /** Each has its bytes at the peak, at the end, of growth, and allocated. */
    holders: groupsAttribute(holders, "values").map(([node, paths, ...bytes]) => ({ node, paths, bytes }))
  };
}

/** @param {Element} root */
export function readNotes(root) {
  const page = childNamed(root, "page");
  const locality = childNamed(page, "locality");
  const efficiencies = new Map(
    childrenNamed(page, "efficiency").map((each) => [Number(attribute(each, "node")), readEfficiency(each)])
  );
  return {
    findings: childrenNamed(page, "finding").map((finding) => childrenNamed(finding, "part").map(readPart)),
    warnings: childrenNamed(page, "warning").map((warning) => [readPart(warning)]),
    positions: childrenNamed(page, "position").map(readPosition),
    ending: childrenNamed(page, "ending").map((line) => [readPart(line)]),
    stuck: childrenNamed(page, "stuck").map((stuck) => [readPart(stuck)]),
    /** Of memory, if the profile has any. */
    peak: childrenNamed(page, "peak").map(readPeak).at(0),
    /** Where the elapsed time went. */
    shares: readShares(page),
    threadEfficiency: fractionAttribute(page, "thread-efficiency"),
    /** Why the efficiencies would mislead, if they would. */
    efficiencyCaveat: attribute(page, "efficiency-caveat"),
    /** The shares of what was sent that stayed within a host. */
    locality: { messages: fractionAttribute(locality, "messages"), bytes: fractionAttribute(locality, "bytes") },
    /** The steps that stand out, by the node of their loop. */
    spikes: new Map(
      childrenNamed(page, "spikes").map((each) => [
        Number(attribute(each, "node")),
        childrenNamed(each, "spike").map(readSpike)
      ])
    ),
    /** The functions in a chain of callers in which little else happens. */
    passedOver: numbersAttribute(page, "passed-over"),
    /** Sets of siblings whose names differ only in a number. Each span is its first node and its end. */
    numbered: childrenNamed(page, "numbered").map((each) => ({
      pattern: textAttribute(each, "pattern"),
      spans: groupsAttribute(each, "nodes")
    })),
    efficiencies
  };
}
