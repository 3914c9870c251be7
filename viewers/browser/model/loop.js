import { attribute, childNamed, childrenNamed, numbersAttribute } from "./attributes.js";
/** @import { Profile } from "./profile.js" */

/**
 * A node's iterations over all ranks and threads, or null if it is no loop.
 * @param {Profile} profile
 * @param {number} node
 */
export function readLoop(profile, node) {
  const loop = childNamed(profile.tree.elements[node], "loop");
  if (!loop) return null;
  const iterations = BigInt(attribute(loop, "passes"));
  const [totalNs, minNs, maxNs] = numbersAttribute(loop, "per-pass");
  const routes = childrenNamed(loop, "route").map((route) => ({
    iterations: BigInt(attribute(route, "passes")),
    steps: childrenNamed(route, "step").map((step) => profile.tree.nameOf(step))
  }));
  return {
    iterations,
    perCall: Number(iterations) / Math.max(profile.sum("calls", node), 1),
    mostPerCall: BigInt(attribute(loop, "most-passes")),
    meanNs: totalNs / Number(iterations),
    minNs,
    maxNs,
    routes: routes.sort((a, b) => Number(b.iterations - a.iterations))
  };
}
