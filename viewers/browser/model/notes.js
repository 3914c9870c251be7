// What the writer of the file worked out for the page: findings, warnings, positions and efficiencies.
import { attribute, childNamed, childrenNamed, textAttribute } from "./attributes.js";

/** @typedef {{text: string, node: number | undefined}[]} Note a sentence, in parts that may each link to a node */
/** @typedef {{parallel: number, loadBalance: number, communication: number}} Efficiency */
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

/** @param {Element} root */
export function readNotes(root) {
  const page = childNamed(root, "page");
  /** @type {Map<number, Efficiency>} */
  const efficiencies = new Map();
  for (const element of childrenNamed(page, "efficiency")) {
    const [node, parallel, loadBalance, communication] = ["node", "parallel", "load-balance", "communication"].map(
      (name) => parseFloat(attribute(element, name))
    );
    efficiencies.set(node, { parallel, loadBalance, communication });
  }
  return {
    findings: childrenNamed(page, "finding").map((finding) => childrenNamed(finding, "part").map(readPart)),
    warnings: childrenNamed(page, "warning").map((warning) => [readPart(warning)]),
    positions: childrenNamed(page, "position").map(readPosition),
    mpiShare: parseFloat(attribute(page, "in-mpi")),
    efficiencies
  };
}
