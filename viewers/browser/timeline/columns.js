// The columns that all tracks of the timeline share. Each holds the same number of samples.
import { timeRangeText } from "../model/timeline.js";
/** @import { Store } from "../model/store.js" */
/** @import { TimeRange, Timeline } from "../model/timeline.js" */

/** One sample says little, so a column takes several, and shows the shares of what they saw. */
const MOST_TIME_COLUMNS = 256;

export class TimeColumns {
  /**
   * @param {Timeline} timeline
   * @param {TimeRange} period what is in sight
   * @param {Store} store
   */
  constructor(timeline, period, store) {
    const each = Math.ceil((period.to - period.from) / MOST_TIME_COLUMNS);
    this.timeline = timeline;
    this.count = Math.ceil((period.to - period.from) / each);
    /** @type {TimeRange[]} The last may be short. */
    this.timeRanges = Array.from({ length: this.count }, (_, column) => ({
      from: period.from + column * each,
      to: Math.min(period.from + (column + 1) * each, period.to)
    }));
    /** @type {TimeRange} What the whole width stands for. */
    this.extent = { from: period.from, to: period.from + this.count * each };
    /** @type {(first: number, last: number) => void} */
    this.sweep = (first, last) =>
      store.set({ timeRange: timeRangeText({ from: this.timeRanges[first].from, to: this.timeRanges[last].to }) });
  }

  /**
   * For each column, the mean over its samples.
   * @param {ArrayLike<number>} series a value for each sample
   */
  means(series) {
    return this.timeRanges.map(({ from, to }) => {
      let sum = 0;
      for (let sample = from; sample < to; sample++) sum += series[sample];
      return sum / (to - from);
    });
  }

  /**
   * Where a sample starts, as a fraction of the width.
   * @param {number} sample
   */
  at(sample) {
    return (sample - this.extent.from) / (this.extent.to - this.extent.from);
  }
}
