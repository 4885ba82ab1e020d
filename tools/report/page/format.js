// Numbers and names as text. Numbers get the digits that the command's tables give them.

/** @typedef {{name: string, size: number}} Unit */

/** @type {(ratio: number, names: string[]) => Unit[]} */
const unitLadder = (ratio, names) => names.map((name, power) => ({ name, size: ratio ** power }));

const TIME_UNITS = unitLadder(1000, ["ns", "µs", "ms", "s"]);
const COUNT_UNITS = unitLadder(1000, ["", "k", "M", "G", "T", "P", "E"]);
const BYTE_UNITS = unitLadder(1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);

/** The time unit of --unit, if it names one. */
const chosenUnit = TIME_UNITS.find((unit) => unit.name === input.unit.replace("u", "µ"));

/** @type {Record<string, number>} */
const CHOSEN_DECIMALS = { s: 6, ms: 3, us: 3, ns: 0 };

const classTitles = new Map(tables["classify.classes"].map((row) => [row.class, row.title]));

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });

/**
 * As printf rounds. toFixed alone takes an exact half upward, and not to the even digit.
 * @type {(value: number, decimals: number) => string}
 */
function fixed(value, decimals) {
  if ((value * 2 ** (decimals + 1)) % 2 !== 1) return value.toFixed(decimals);
  return ((2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals).toFixed(decimals);
}

/** @type {(value: Exact) => string} */
const formatCount = (value) =>
  grouped.format(typeof value === "bigint" || Number.isInteger(value) ? value : Number(fixed(value, 1)));

/** @type {(count: Exact, noun: string) => string} */
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(units: Unit[], value: number) => Unit} */
const fittingUnit = (units, value) =>
  units.find(({ size }) => Math.abs(value) / size < 999.5) ?? units[units.length - 1];

/** @type {(number: string, unit: string) => string} */
const withUnit = (number, unit) => (unit ? `${number}\u00a0${unit}` : number);

/**
 * Three digits, in the unit that fits.
 * @type {(value: number, units: Unit[]) => string}
 */
function formatShort(value, units) {
  if (value === 0) return "0";
  const unit = fittingUnit(units, value);
  const scaled = value / unit.size;
  const whole = Math.abs(scaled) >= 99.95 || (unit.size === 1 && Number.isInteger(scaled));
  return withUnit(fixed(scaled, whole ? 0 : Math.abs(scaled) < 9.995 ? 2 : 1), unit.name);
}

/** @type {(ticks: Exact, ticksPerSecond: number) => string} */
function formatTicks(ticks, ticksPerSecond) {
  if (input.unit === "ticks") return withUnit(formatCount(ticks), ticksPerSecond > 0 ? "ticks" : "");
  if (ticksPerSecond === 0) return formatShort(Number(ticks), COUNT_UNITS);
  if (!chosenUnit) return formatShort((Number(ticks) * 1e9) / ticksPerSecond, TIME_UNITS);
  const scaled = (Number(ticks) * (1e9 / chosenUnit.size)) / ticksPerSecond;
  return withUnit(fixed(scaled, CHOSEN_DECIMALS[input.unit]), chosenUnit.name);
}

/** @type {(amount: Exact) => string} */
const formatAmount = (amount) => formatTicks(amount, input.ticks_per_second);

/** @type {(time: Exact) => string} */
const formatTime = (time) => formatTicks(time, input.clock);

/** @type {(ratio: number) => string} */
const formatRatio = (ratio) => (ratio === 0 || ratio >= 99.95 ? formatShort(ratio, COUNT_UNITS) : ratio.toPrecision(3));

/** @type {(bytes: Exact) => string} */
const formatBytes = (bytes) => formatShort(Number(bytes), BYTE_UNITS);

/** @type {(share: number|null) => string} */
function formatShare(share) {
  if (share === null) return "–";
  return share > 0 && share < 0.0005 ? "<0.1%" : `${fixed(100 * share, 1)}%`;
}

/**
 * The unit for an axis that reaches a number of ticks, with its size in ticks.
 * @type {(ticks: number, ticksPerSecond?: number) => Unit}
 */
function axisUnit(ticks, ticksPerSecond = input.ticks_per_second) {
  if (ticksPerSecond === 0) return fittingUnit(COUNT_UNITS, ticks);
  if (input.unit === "ticks") return { name: "ticks", size: 1 };
  const unit = chosenUnit ?? fittingUnit(TIME_UNITS, (ticks * 1e9) / ticksPerSecond);
  return { name: unit.name, size: (unit.size * ticksPerSecond) / 1e9 };
}

/** @type {(text: string) => string} */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A path at the start keeps its case.
 * @type {(text: string) => string}
 */
const asSentence = (text) =>
  (/^\S*[/:]/.test(text) ? text : capitalised(text)) + (/[.…]$/.test(text) ? "" : ".");

/** @type {(text: string, most: number) => string} */
const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** @type {(kind: string) => string} */
const formatKind = (kind) => (kind.endsWith("pu") ? kind.toUpperCase() : kind);

/** @type {(name: string) => string} */
const formatClass = (name) => classTitles.get(name) ?? name;

/**
 * "time", or "GPU time" where there are several kinds of location.
 * @type {(kind: string) => string}
 */
const measureOn = (kind) => (kinds.length > 1 ? `${formatKind(kind)} ${measure}` : measure);

/**
 * A sentence about the rows that a table lacks, or "".
 * @type {(table: keyof Tables, noun: string) => string}
 */
function leftOut(table, noun) {
  const { omitted } = report.tables[table];
  return omitted > 0 ? `The report leaves out the ${counted(omitted, noun)}.` : "";
}
