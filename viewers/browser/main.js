// Shows the profile as a tree that expands.

function start() {
  const held = document.getElementById("profile");
  const source = held ? new DOMParser().parseFromString(held.textContent ?? "", "application/xml") : document;
  const make = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  const page = make("html");
  const parents = [page.appendChild(make("body"))];
  for (const node of source.querySelectorAll("node")) {
    const depth = Number(node.getAttribute("depth"));
    const branch = parents[depth].appendChild(make("details"));
    branch.style.marginLeft = "1em";
    const seconds = parseFloat(node.getAttribute("time") ?? "") / 1e9;
    branch.appendChild(make("summary")).textContent = `${node.getAttribute("name")}: ${seconds} s over all ranks`;
    parents[depth + 1] = branch;
  }
  document.documentElement.replaceWith(page);
}

addEventListener("DOMContentLoaded", start);
