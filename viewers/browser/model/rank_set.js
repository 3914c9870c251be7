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

  /** For a sentence: "rank 3", "ranks 0-2, 7". */
  describe() {
    const mostRuns = 6;
    const runs = this.text.split(",").map((run) => run.replace(":", " in steps of "));
    const rest = runs.length > mostRuns ? `, … (${this.count} in all)` : "";
    return `${this.count === 1 ? "rank" : "ranks"} ${runs.slice(0, mostRuns).join(", ")}${rest}`;
  }
}
