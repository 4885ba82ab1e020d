// What the command wrote into the page. Amounts are in the metric's own units, and a Name is an index into `names`.

/** @typedef {number} Name */

/**
 * @typedef {object} Input
 * @property {Name} path
 * @property {Name} summary
 * @property {Name} producer
 * @property {Name} metric
 * @property {number} ticks_per_second Of the metric; 0 if it is not a time.
 * @property {number} clock Ticks per second of a trace; 0 for a profile.
 * @property {string} unit The one that the user chose, or "".
 * @property {string[]} selection The ways in which the user narrowed the input.
 * @property {Record<string, number>} kinds How many locations there are of each.
 * @property {string} repairs
 * @property {Name[]} damage
 * @property {number} damaged_files
 */

/**
 * @typedef {object} Region
 * @property {Name} name
 * @property {number} class
 * @property {number} locations
 * @property {number} calls
 * @property {number} inclusive
 * @property {number} exclusive
 * @property {number} min
 * @property {number} mean
 * @property {number} max
 * @property {Place} slowest
 */

/** @typedef {[name: Name, rank: number, label: Name]} Place */

/**
 * The computation of the locations of one kind.
 * @typedef {object} Balance
 * @property {string} kind
 * @property {number} locations
 * @property {number} mean
 * @property {number} overloaded How many lie well above the mean.
 * @property {{place: Place, amount: number}[]} busiest
 */

/**
 * The locations that ran any region, in order, as columns of `group` each.
 * @typedef {object} Locations
 * @property {number} count With those that ran none.
 * @property {number} group
 * @property {Place[]} columns The first location of each.
 * @property {(number|null)[][]} rows For each of the first regions, the largest exclusive amount in each column.
 */

/** @typedef {[depth: number, name: Name, timeClass: number, calls: number, inclusive: number, exclusive: number]} Call */

/**
 * @typedef {object} Timeline
 * @property {number[]} edges In ticks after the start of the trace.
 * @property {number[][]} classes For each class and interval, the mean number of locations in it.
 */

/** @typedef {[sender: number, receiver: number, messages: number, bytes: number]} Pair */

/**
 * @typedef {object} Communication
 * @property {number} ranks
 * @property {number} group Ranks on each side of a cell.
 * @property {number} pairs
 * @property {number} messages
 * @property {number} bytes
 * @property {Pair[]} cells
 * @property {Pair[]} heaviest
 * @property {number} first_size Bin 0 is for empty messages, and bin b starts at 2^(b-1) bytes.
 * @property {number[]} sizes The messages in each bin from that one on.
 * @property {{name: string, calls: number, sent: number, received: number}[]} collectives
 */

/** @typedef {{name: Name, class: number, low: number, high: number, counts: number[]}} Histogram */

/**
 * @typedef {object} Cluster
 * @property {number} locations
 * @property {[first: Name, last: Name][]} ranges The first few.
 * @property {number} range_count
 * @property {Place} representative
 * @property {number[]} classes Summed over the members.
 * @property {{name: Name, mean: number, others: number}[]} traits
 */

/**
 * @typedef {object} ReportData
 * @property {number} format_version
 * @property {Input} input
 * @property {number} region_count
 * @property {number} calls
 * @property {Region[]} regions By descending exclusive amount; perhaps not all.
 * @property {number[]} classes The total of each.
 * @property {number} longest The largest total of one location, which stands for the length of the run.
 * @property {Balance[]} balance
 * @property {Locations} locations
 * @property {Call[]} tree In preorder.
 * @property {number} tree_total
 * @property {Timeline|null} timeline
 * @property {Communication} communication
 * @property {Histogram[]} histograms
 * @property {Cluster[]} clusters
 * @property {number} explained The share of the variance that lies between clusters.
 * @property {string[]} names
 */

/** @type {ReportData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

const CLASS_NAMES = ["computation", "point-to-point", "collective and synchronisation", "I/O", "other"];

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(values: number[]) => number} */
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

const grandTotal = sum(report.classes);
const isTime = report.input.ticks_per_second > 0;
const isTrace = report.input.clock > 0;

/** Control characters, and those that reorder text, are shown as escapes. */
const visibleNames = report.names.map((name) =>
  name.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    const short = { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character];
    return short ?? (code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`);
  }),
);

/** What amounts measure, in a sentence. */
const measure = isTime ? "time" : visibleNames[report.input.metric];
