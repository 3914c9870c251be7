// A profile with functions has two trees: that of the program's own code, and that of all frames.
import { attribute, childNamed, childrenNamed } from "./attributes.js";

/**
 * "own" or "all": what a link or the reader asks for, or else the file. Empty if the file has no functions.
 * @param {Element} root
 * @param {string | null} asked
 */
export function chosenFrames(root, asked) {
  const ofFile = attribute(childNamed(root, "page"), "frames");
  return ofFile && (asked === "own" || asked === "all") ? asked : ofFile;
}

/**
 * Puts the tree of the program's own code, and its notes, in the place of the whole one, if they differ.
 * @param {Element} root
 */
export function takeOwnCode(root) {
  const [nodes, page] = [childNamed(root, "nodes"), childNamed(root, "page")];
  const own = childNamed(page, "own-code");
  const [ownNodes, ownPage] = [childNamed(own, "nodes"), childNamed(own, "page")];
  if (!nodes || !page || !ownNodes || !ownPage) return;
  const whole = childrenNamed(nodes, "node");
  for (const same of childrenNamed(ownNodes, "same")) {
    const node = whole[Number(attribute(same, "node"))];
    for (const name of ["depth", "hash"]) if (same.hasAttribute(name)) node.setAttribute(name, attribute(same, name));
    same.replaceWith(node);
  }
  const callers = attribute(own, "file-callers").split(";");
  childrenNamed(childNamed(root, "run"), "file").forEach((file, i) => file.setAttribute("caller", callers[i].trim()));
  ownPage.setAttribute("frames", attribute(page, "frames"));
  for (const source of childrenNamed(page, "source")) ownPage.append(source);
  nodes.replaceWith(ownNodes);
  page.replaceWith(ownPage);
}
