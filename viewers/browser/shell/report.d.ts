// What the views need to know of a file. The report.js of profile, diff and scaling each supply it.
import type { Stripe } from "../flame/paint.js";
import type { Measure } from "../model/measure.js";
import type { Notes } from "../model/notes.js";
import type { RankSet } from "../model/rank_set.js";
import type { Matches } from "../model/search.js";
import type { State, Store } from "../model/store.js";
import type { Tree } from "../model/tree.js";
import type { Content } from "../widgets/dom.js";
import type { Palette, Shade } from "../widgets/palette.js";
import type { Figure, Legend } from "../widgets/parts.js";
import type { Tab, View } from "../widgets/tabs.js";

export interface Choice {
  id: string;
  label: string;
}

export interface Colouring extends Choice {
  shade(palette: Palette, state: State, node: number): Shade;
  /** Parts of a frame that its one shade does not show. */
  stripes?(palette: Palette, state: State, node: number): Stripe[];
  legend(palette: Palette): Legend;
}

export interface Report {
  tree: Tree;
  title: string;
  /** The lines under the title. */
  summary: Content[][];
  /** The figures beside the title. */
  headlines: Figure[];
  /** Under the title: where the time went, and what follows from that. */
  overview: Content[];
  notes: Notes;
  /** Stands between the notes and the flame graph. */
  lead?: View;
  /** The ranks that can be shown alone. */
  ranks: RankSet;
  /** Of these two, the first is the default. */
  widths: Choice[];
  colourings: Colouring[];
  /** Of a file with functions: "own" or "all", as the page was opened, and by default. */
  frames?: { shown: string; ofFile: string };
  /** Whether a text such as "120-480" names a time range of its timeline. */
  hasTimeRange?(text: string): boolean;

  /** Each of these two is the same object for as long as the state gives it no reason to change. */
  measure(state: State): Measure;
  matches(state: State): Matches | null;
  /** What the matches add up to, in words. */
  matched(state: State, matches: Matches): string;
  /** What the widths mean, in words. */
  meaning(state: State): string;
  /** The figure beside a frame's name. */
  caption(state: State, node: number): string;
  /** The figures in a frame's tooltip. */
  brief(state: State, node: number): (Figure | false)[];
  /** All about the selected path. */
  details(store: Store): View;
  tabs(store: Store): Tab[];
}
