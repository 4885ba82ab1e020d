// Numbers and names as text.

/** @typedef {{name: string, size: number}} Unit */

/** @type {Unit[]} */
const TIME_UNITS = [
  { name: "ns", size: 1e-9 },
  { name: "µs", size: 1e-6 },
  { name: "ms", size: 1e-3 },
  { name: "s", size: 1 },
];
const COUNT_UNITS = ["", "k", "M", "G", "T", "P", "E"].map((name, power) => ({ name, size: 1000 ** power }));
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"].map((name, power) => ({ name, size: 1024 ** power }));

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const plainNumbers = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 7 });

/** @type {(value: number) => string} */
const formatCount = (value) => wholeNumbers.format(value);

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(units: Unit[], value: number) => Unit} */
const fittingUnit = (units, value) => units.findLast((unit) => value >= unit.size * 0.9995) ?? units[0];

/** @type {(value: number, unit: Unit) => string} */
function formatIn(value, unit) {
  const scaled = value / unit.size;
  const whole = scaled >= 100 || scaled === 0 || (unit.size === 1 && Number.isInteger(scaled));
  return `${(whole ? wholeNumbers : threeDigits).format(scaled)}\u00a0${unit.name}`.trim();
}

/**
 * The unit for a number of ticks, with its size in ticks. A rate of 0 means a count.
 * @type {(ticks: number, ticksPerSecond?: number) => Unit}
 */
function amountUnit(ticks, ticksPerSecond = report.input.ticks_per_second) {
  if (ticksPerSecond === 0) return fittingUnit(COUNT_UNITS, ticks);
  if (report.input.unit === "ticks") return { name: "ticks", size: 1 };
  const chosen = TIME_UNITS.find((unit) => unit.name === report.input.unit.replace("u", "µ"));
  const unit = chosen ?? fittingUnit(TIME_UNITS, ticks / ticksPerSecond || 1);
  return { name: unit.name, size: unit.size * ticksPerSecond };
}

/** @type {(ticks: number, ticksPerSecond?: number) => string} */
const formatAmount = (ticks, ticksPerSecond) => formatIn(ticks, amountUnit(ticks, ticksPerSecond));

/** @type {(bytes: number) => string} */
const formatBytes = (bytes) => formatIn(bytes, fittingUnit(BYTE_UNITS, bytes));

/** @type {(part: number, whole: number) => string} */
function formatShare(part, whole) {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(percent >= 99.95 || percent === 0 ? 0 : 1)}%`;
}

/** @type {(text: string) => string} */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string, most: number) => string} */
const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** @type {(kind: string) => string} */
const formatKind = (kind) => (kind.endsWith("pu") ? kind.toUpperCase() : kind);

/**
 * "rank 3" where that is the location's name too, and otherwise "location 3.0.1 (rank 3, thread 1)".
 * @type {(place: Place) => string}
 */
function formatPlace([name, rank, label]) {
  if (visibleNames[name] === String(rank)) return `rank\u00a0${rank}`;
  const about = [rank >= 0 && `rank\u00a0${rank}`, shortened(visibleNames[label], 40)].filter(Boolean).join(", ");
  return `location ${visibleNames[name]}${about && ` (${about})`}`;
}
