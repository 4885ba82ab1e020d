// What the command wrote into the page: parts of the library's tables, under the library's names for their columns.
// Amounts are in the metric's own units, and times in ticks.

/** @typedef {number|bigint} Exact A bigint only where a number would round it. */

/**
 * @typedef {object} Input
 * @property {string} title
 * @property {string} path
 * @property {string} summary
 * @property {string} producer
 * @property {string} metric
 * @property {number} ticks_per_second Of the metric; 0 if it is not a time.
 * @property {number} clock Ticks per second of a trace; 0 for a profile.
 * @property {boolean} is_trace
 * @property {number|string} start Of a trace, on its clock.
 * @property {string} unit The one that the user chose, or "".
 * @property {boolean} filtered By --include or --exclude.
 * @property {string[]} selection The other ways in which the user narrowed the input.
 */

/** @typedef {{topic: string, texts: string[], count: number}} Notes The first few on one topic. */

/** @typedef {{topic: string, kind: string|null, text: string, amount: Exact|null}} Finding */
/** @typedef {{kind: string, locations: number, total: Exact|null, outside: Exact}} Total */
/** @typedef {{kind: string, class: string, share: number|null}} ClassShare */

/**
 * @typedef {object} Region
 * @property {string} region
 * @property {string} kind
 * @property {string} class
 * @property {number} locations
 * @property {Exact} calls
 * @property {Exact} inclusive
 * @property {Exact} exclusive
 * @property {number|null} share
 * @property {Exact} min
 * @property {Exact} mean
 * @property {Exact} max
 * @property {number|null} imbalance
 * @property {boolean} uneven
 * @property {string|null} estimate Why its numbers are estimates, if they are.
 * @property {string} max_location_label
 * @property {number|null} mean_call
 * @property {Exact|null} longest_call
 */

/**
 * @typedef {object} Call
 * @property {string} kind
 * @property {number} depth
 * @property {string} region
 * @property {string} class
 * @property {Exact} calls
 * @property {Exact} inclusive
 * @property {Exact} exclusive
 * @property {number|null} share
 * @property {Exact} hidden The inclusive amount of its children that have no row.
 */

/** @typedef {{exclusive: Exact|null, location_label: string|null}} HeatCell Only a shared column's has a label. */
/** @typedef {{kind: string, region: string, share: number, mean: Exact, max: Exact}} HeatRegion */
/** @typedef {{kind: string, locations: number, first_label: string, last_label: string}} HeatColumn */

/** @typedef {{low: Exact, high: Exact, count: number}} Bin */

/**
 * @typedef {object} Histogram
 * @property {string} region
 * @property {string} kind
 * @property {string} class
 * @property {number} bins
 * @property {number} locations
 * @property {Exact} min
 * @property {Exact} max
 */

/**
 * @typedef {object} CallTraffic
 * @property {string} region
 * @property {string|null} callers The nearest first.
 * @property {string} traffic
 * @property {Exact|null} messages
 * @property {Exact} bytes
 * @property {Exact|null} time
 * @property {string} kind
 */

/** @typedef {{cluster: number, locations: number, members_label: string, representative_label: string}} Cluster */
/** @typedef {{messages: Exact, bytes: Exact}} Traffic */
/** @typedef {Traffic & {sender: number, receiver: number}} Pair */
/** @typedef {{start: Exact, end: Exact}} Span On the trace's clock. */
/** @typedef {{region: string, time: Exact, share: number}} RegionTime */
/** @typedef {"parallel"|"load_balance"|"communication"|"serialisation"|"transfer"} Factor */
/** @typedef {Factor|"global"|"computation"} ScalingFactor */

/**
 * The whole run or one region, at one size.
 * @typedef {object} ScalingPoint
 * @property {string} region
 * @property {string|null} kind
 * @property {number} runs
 * @property {number} time
 * @property {number|null} speedup
 * @property {number|null} efficiency
 * @property {number} min
 * @property {number} max
 * @property {number|null} spread
 * @property {number} lost
 * @property {number|null} stops_at
 */

/**
 * @typedef {{
 *   runs: {duration: Exact|null, partial: boolean, estimated: boolean, sampled: boolean}[],
 *   "profile.totals": Total[],
 *   findings: Finding[],
 *   "classify.classes": (ClassShare & {title: string})[],
 *   profile: Region[],
 *   heatmap: HeatCell[],
 *   "heatmap.regions": HeatRegion[],
 *   "heatmap.columns": HeatColumn[],
 *   tree: Call[],
 *   "tree.totals": {kind: string, total: Exact, hidden: Exact}[],
 *   "tree.summary": {has_paths: boolean}[],
 *   hist: Bin[],
 *   "hist.regions": Histogram[],
 *   "cluster.clusters": Cluster[],
 *   "cluster.traits": {cluster: number, region: string, mean: number, others_mean: number}[],
 *   "cluster.classes": (ClassShare & {cluster: number})[],
 *   "cluster.kinds": {kind: string, clusters: number, explained: number}[],
 *   "comm.summary": (Traffic & {pairs: number})[],
 *   "comm.sizes": {low: Exact, messages: Exact}[],
 *   "comm.collectives": {collective: string, calls: Exact, bytes_sent: Exact, bytes_received: Exact}[],
 *   "comm.rma": Pair[],
 *   "comm.copies": {direction: string, copies: Exact, bytes: Exact}[],
 *   "comm-calls": CallTraffic[],
 *   matrix: (Traffic & {row: number, column: number})[],
 *   "matrix.axis": {ranks: number, group: number, blocks: number}[],
 *   "matrix.by_bytes": Pair[],
 *   "matrix.by_messages": Pair[],
 *   timeline: (Span & {kind: string, class: string, occupancy: number})[],
 *   "counters.totals": {counter: string, locations: number, samples: number, min: number, mean: number, max: number,
 *     unit: string}[],
 *   "counters.timeline": (Span & {counter: string, min: number, max: number})[],
 *   efficiency: (Record<Factor, number|null> & {ranks: number})[],
 *   waits: (RegionTime & {pattern: string, late_label: string|null})[],
 *   "waits.findings": {text: string, time: Exact}[],
 *   "waits.summary": {time: Exact, share: number|null}[],
 *   "waits.timeline": (Span & {pattern: string, share: number})[],
 *   causes: (RegionTime & {location_label: string|null})[],
 *   path: (RegionTime & {location_label: string})[],
 *   "path.regions": (RegionTime & {imbalance: Exact})[],
 *   "path.summary": {span: Exact}[],
 *   "path.timeline": (Span & {location_label: string, share: number})[],
 *   scaling: ScalingPoint[],
 *   "scaling.sizes": {size: number, ideal_time: number, ideal_speedup: number}[],
 *   "scaling.summary": {weak: boolean, size: string, least_efficiency: number}[],
 *   "scaling.factors": Record<ScalingFactor, number|null>[],
 *   "scaling.runs": {input: string, input_format: string, ranks: number, threads: number, time: number}[],
 * }} Tables
 */

/**
 * A column has one of these, without its empty cells at the end.
 * @typedef {object} StoredColumn
 * @property {(number|null)[]} [names] Indices into the report's names.
 * @property {(string|null)[]} [sentences]
 * @property {(number|string|boolean|null)[]} [numbers] A string holds the digits of a bigint.
 */

/** @typedef {{rows: number, omitted: number, columns: Record<string, StoredColumn>}} StoredTable */

/**
 * One of several metrics and ratios, with its exclusive value for each row of the profile.
 * @typedef {StoredColumn & {name: string, is_ratio: boolean, ticks_per_second: number}} Measure
 */

/**
 * @typedef {object} Report
 * @property {Input} input
 * @property {Measure[]} measures
 * @property {Notes[]} notes
 * @property {Record<keyof Tables, StoredTable>} tables
 * @property {string[]} names
 */

/** @type {Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * Shows control characters, and those that reorder text, as escapes.
 * @type {(text: string) => string}
 */
const visible = (text) =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    const short = { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character];
    return short ?? (code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`);
  });

/**
 * For a title, in which a line end is just space.
 * @type {(text: string) => string}
 */
const oneLine = (text) => visible(text.replace(/\s+/g, " ").trim());

const visibleNames = report.names.map(visible);

/** @type {(column: StoredColumn) => unknown[]} */
function cellsOf({ names, sentences, numbers = [] }) {
  if (names) return names.map((index) => (index === null ? null : visibleNames[index]));
  if (sentences) return sentences.map((text) => text && visible(text));
  return numbers.map((value) => (typeof value === "string" ? BigInt(value) : value));
}

/** @type {(table: StoredTable) => Record<string, unknown>[]} */
function rowsOf({ rows, columns }) {
  const named = Object.entries(columns).map(([name, column]) => ({ name, cells: cellsOf(column) }));
  return Array.from({ length: rows }, (_, row) =>
    Object.fromEntries(named.map(({ name, cells }) => [name, cells[row] ?? null])),
  );
}

const { input } = report;
const tables = /** @type {Tables} */ (
  Object.fromEntries(Object.entries(report.tables).map(([name, table]) => [name, rowsOf(table)]))
);

/** The kinds of location that ran regions, such as "cpu" and "gpu". Their amounts are never added up. */
const kinds = tables["profile.totals"].map(({ kind }) => kind);
const hasPeers = tables["profile.totals"].some(({ locations }) => locations > 1);
const hasCpuPeers = tables["profile.totals"].some(({ kind, locations }) => kind === "cpu" && locations > 1);
const isTrace = input.is_trace;

/** What amounts measure, in a sentence. */
const measure = input.ticks_per_second > 0 ? "time" : oneLine(input.metric);

/** Why the profile has no rows, if it has none. */
const NO_REGIONS = input.filtered ? "No region that ran passes --include and --exclude." : "No region ran here.";
