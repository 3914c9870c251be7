// Some lines of a source file, in the text around them.
import { fileName } from "../model/sources.js";
import { el } from "../widgets/dom.js";
/** @import { Sources } from "../model/sources.js" */

const LINES_AROUND = 2;

/**
 * Nothing if the page holds no text.
 * @param {Sources} sources
 * @param {string} file
 * @param {number[]} numbers
 * @param {(number: number) => string} figureAt empty for a line that takes no time
 */
export function excerpt({ files }, file, numbers, figureAt) {
  const source = files.get(file);
  if (!source) return [];
  const shown = [...source.texts].filter(([at]) => numbers.some((number) => Math.abs(number - at) <= LINES_AROUND));
  const margin = Math.min(...shown.map(([, text]) => (text.trim() ? text.search(/\S/) : Infinity)));
  const rows = shown.map(([at, text], i) => {
    const look = [figureAt(at) && "hot", i > 0 && shown[i - 1][0] + 1 < at && "apart"].filter(Boolean).join(" ");
    const cells = [figureAt(at), String(at), el("code", "", text.slice(margin))];
    return el(
      "tr",
      look,
      cells.map((cell) => el("td", "", cell))
    );
  });
  return [
    !!source.caveat && el("p", "warnings place", `${fileName(file)} ${source.caveat}.`),
    rows.length > 0 && el("div", "excerpt", el("table", { "aria-label": fileName(file) }, el("tbody", "", rows)))
  ];
}
