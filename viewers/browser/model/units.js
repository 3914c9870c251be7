// Figures as text, as tests/support/vectors.tsv has them for the terminal too. What is unknown is the empty string.

const TIME_UNITS = [" ns", " µs", " ms", " s"];

/**
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const scale = 10 ** decimals;
  return (Math.floor(value * scale + 0.5) / scale).toFixed(decimals);
}

/**
 * @param {number} value
 * @param {string[]} suffixes for each factor of 1000
 */
function scaled(value, suffixes) {
  if (Number.isNaN(value) || value === 0) return value === 0 ? "0" : "";
  let size = Math.abs(value);
  let steps = 0;
  for (; size >= 999.5 && steps < suffixes.length - 1; steps++) size /= 1000;
  const decimals = !steps && Number.isInteger(size) ? 0 : size < 9.995 ? 2 : size < 99.95 ? 1 : 0;
  const digits = size < 0.1 || size >= 1e9 ? String(Number(size.toPrecision(3))) : fixed(size, decimals);
  return (value < 0 ? "−" : "") + digits + suffixes[steps];
}

/** @param {number} ns */
export function formatDuration(ns) {
  const size = Math.abs(ns);
  return scaled(size < 1 ? ns : Math.sign(ns) * Math.round(size), TIME_UNITS);
}

/**
 * A time after the start, with as many digits as it takes to tell it from one that is `stepNs` later.
 * @param {number} ns
 * @param {number} stepNs
 */
export function formatInstant(ns, stepNs) {
  if (!ns) return "0";
  const thousands = Math.min(Math.floor(Math.log10(ns) / 3), 3);
  const decimals = Math.max(0, 3 * thousands - Math.floor(Math.log10(stepNs)));
  return fixed(ns / 1000 ** thousands, decimals) + TIME_UNITS[thousands];
}

/**
 * Marks a figure as an estimate.
 * @param {string} figure
 */
export function estimated(figure) {
  return figure && figure !== "0" ? `~${figure}` : figure;
}

/**
 * @param {number} amount
 * @param {string} unit
 */
export function formatAmount(amount, unit) {
  if (unit === "ns") return formatDuration(amount);
  const takesPrefix = unit === "B" || unit === "flop";
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  return scaled(
    amount,
    prefixes.map((prefix) => (takesPrefix ? ` ${prefix}${unit}` : `${prefix} ${unit}`.trimEnd()))
  );
}

/** @param {number} count */
export function formatCount(count) {
  return count >= 999.5 && count < 99999.5 ? fixed(count, 0) : formatAmount(count, "");
}

/**
 * @param {number} perSecond
 * @param {string} unit
 */
export function formatRate(perSecond, unit) {
  if (!perSecond) return "";
  return unit === "ns" ? formatAmount(perSecond / 1e9, "cores") : `${formatAmount(perSecond, unit)}/s`;
}

/** @param {number} fraction */
export function formatPercent(fraction, decimals = 1) {
  if (!Number.isFinite(fraction)) return "";
  const digits = fixed(Math.abs(fraction) * 100, decimals);
  return `${fraction < 0 && Number(digits) ? "−" : ""}${digits}%`;
}

/**
 * Puts a plus before a figure that is above zero.
 * @param {string} figure
 */
export function signed(figure) {
  return /^[\d.]*[1-9]/.test(figure) ? `+${figure}` : figure;
}

/**
 * Every digit, in groups of three.
 * @param {bigint | number} whole
 */
export function formatExact(whole) {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${formatExact(count)} ${count === 1 ? one : many}`;
}
