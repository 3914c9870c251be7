/** A set of ranks, in the file's spelling: ascending runs with a stride, such as "0-3,8-64:8". */
export class RankSet {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.runs = (text ? text.split(",") : []).map((run) => {
      const [first, last = first, stride = 1] = run.split(/[-:]/).map(Number);
      return { first, last, stride };
    });
    this.count = this.runs.reduce((sum, run) => sum + Math.floor((run.last - run.first) / run.stride) + 1, 0);
    this.last = this.runs.at(-1)?.last ?? -1;
  }

  *[Symbol.iterator]() {
    for (const { first, last, stride } of this.runs) {
      for (let rank = first; rank <= last; rank += stride) yield rank;
    }
  }

  /** @param {number} rank */
  has(rank) {
    return this.runs.some(({ first, last, stride }) => rank >= first && rank <= last && (rank - first) % stride === 0);
  }

  /**
   * The lowest rank that a subset lacks, or -1.
   * @param {RankSet} subset
   */
  firstMissingFrom(subset) {
    const members = subset[Symbol.iterator]();
    for (const rank of this) {
      if (members.next().value !== rank) return rank;
    }
    return -1;
  }

  /** For a sentence: "rank 3", "ranks 0-2 and 7". tests/support/vectors.tsv holds it to the terminal's words. */
  describe() {
    const mostItems = 6;
    const items = this.runs.slice(0, mostItems).flatMap(itemsOfRun).slice(0, mostItems);
    const left = items.reduce((rest, item) => rest - item.count, this.count);
    const words = [...items.map((item) => item.words), ...(left ? [`${left} more`] : [])];
    const list = words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");
    return `${this.count === 1 ? "rank" : "ranks"} ${list}`;
  }
}

/**
 * What a sentence lists for one run, each with its number of ranks.
 * @param {{ first: number, last: number, stride: number }} run
 */
function itemsOfRun({ first, last, stride }) {
  const mostSpeltOut = 4;
  const count = Math.floor((last - first) / stride) + 1;
  if (count > 1 && stride === 1) return [{ words: `${first}-${last}`, count }];
  if (count > mostSpeltOut) return [{ words: `${first} to ${last} in steps of ${stride}`, count }];
  return Array.from({ length: count }, (_, index) => ({ words: String(first + index * stride), count: 1 }));
}
