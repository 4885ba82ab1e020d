// What the locations were doing at each moment, who waited, where the critical path ran and what the counters read,
// on one axis of time.

/** @typedef {Span & {name: string, value: number}} Layer One class or pattern, in one interval. */
/** @typedef {{start: number, end: number, left: number, width: number}} TimeAxis Ticks since the start, and pixels. */

const PATH_LANE_HEIGHT = 15;
const MOST_PATH_LANES = 24;
const UNFOLDED_COUNTERS = 3;

/**
 * Rows that follow each other with the same start.
 * @template {Span} Row
 * @param {Row[]} rows
 * @returns {Row[][]}
 */
function byInterval(rows) {
  /** @type {Map<Exact, Row[]>} */
  const intervals = new Map();
  for (const row of rows) intervals.set(row.start, [...(intervals.get(row.start) ?? []), row]);
  return [...intervals.values()];
}

/** @type {(time: Exact) => bigint} */
const sinceStart = (time) => BigInt(time) - BigInt(input.start);

/**
 * The tables of classes and counters count from the start of the trace, and those of waiting are on its clock.
 * @template {Span} Row
 * @param {Row} row
 * @returns {Row}
 */
function onClock(row) {
  const [start, end] = [row.start, row.end].map((time) => BigInt(time) + BigInt(input.start));
  return { ...row, start, end };
}

const classRows = tables.timeline.filter((row) => row.occupancy > 0).map(onClock);
const counterRows = tables["counters.timeline"].map(onClock);

/** @type {(axis: TimeAxis, time: Exact) => number} From 0 to 1. */
const timePosition = ({ start, end }, time) => (Number(sinceStart(time)) - start) / (end - start);

/** @type {(span: Span) => string} */
const formatSpan = ({ start, end }) => `${formatTime(sinceStart(start))} to ${formatTime(sinceStart(end))}`;

/**
 * Intervals may be far thinner than a finger, and have gaps, so the nearest is taken.
 * @type {(axis: TimeAxis, spans: Span[]) => Layout}
 */
function spanLayout(axis, spans) {
  const edges = spans.map(({ start, end }) => [start, end].map((time) => timePosition(axis, time)));
  return {
    partAt(x) {
      const distances = edges.map(([start, end]) => Math.max(start - x, x - end, 0));
      return distances.indexOf(Math.min(...distances));
    },
    step: (part, right) => clamped(part + right, 0, spans.length - 1),
    boxOf: (part) => [edges[part][0], 0, edges[part][1] - edges[part][0], 1],
  };
}

/** @type {(axis: TimeAxis, height: number, y: Axis) => Plot} */
function timePlot({ start, end, left, width }, height, y) {
  const unit = axisUnit(end, input.clock);
  const ticks = fittingTicks(start / unit.size, end / unit.size, width);
  const x = { title: `Time since the start of the trace (${unit.name})`, ticks };
  return makePlot({ left, width, height }, x, y);
}

/**
 * Stacks the layers of each interval, up to `most` at the top of the plot.
 * @type {(plot: Plot, axis: TimeAxis, intervals: Layer[][], most: number) => void}
 */
function drawLayers(plot, axis, intervals, most) {
  /** @type {Map<string, string>} */
  const outlines = new Map();
  for (const layers of intervals) {
    let y = plot.top + plot.height;
    for (const { start, end, name, value } of layers) {
      const [left, right] = [start, end].map((time) => plot.left + timePosition(axis, time) * plot.width);
      const top = Math.max(y - (value / most) * plot.height, plot.top);
      outlines.set(name, `${outlines.get(name) ?? ""}M${left} ${y}V${top}H${right}V${y}Z`);
      y = top;
    }
  }
  for (const [name, d] of outlines) plot.svg.append(shape("path", { class: `mark ${toneOf(name)}`, d }));
}

/** @type {(intervals: Layer[][]) => number} */
const highestStack = (intervals) =>
  largest(intervals.map((layers) => layers.reduce((height, { value }) => height + value, 0)));

/** @type {(axis: TimeAxis, kind: string) => Content[]} */
function classLane(axis, kind) {
  const rows = classRows.filter((row) => row.kind === kind);
  if (rows.length === 0) return [];
  const intervals = byInterval(rows.map((row) => ({ ...row, name: row.class, value: row.occupancy })));
  const most = Math.ceil(highestStack(intervals) - 1e-6) || 1;
  const plot = timePlot(axis, kind === kinds[0] ? 170 : 100, { title: "Locations", ticks: roundTicks(0, most, 5, 1) });
  drawLayers(plot, axis, intervals, most);
  /** @type {Chart["describe"]} */
  const describe = (part) => [
    `Locations, on average, from ${formatSpan(intervals[part][0])}`,
    ...intervals[part].map(
      ({ name, value }) => phrase`${swatch(name)}${formatClass(name)}: ${strong(fixed(value, 2))}`,
    ),
  ];
  const title = `${kinds.length > 1 ? `${formatKind(kind)} locations` : "Locations"} in each class`;
  const spans = intervals.map(([span]) => span);
  const names = rows.map((row) => row.class);
  const chart = { title, layout: spanLayout(axis, spans), describe };
  return [heading(title), classLegend(names), finishPlot(plot, chart)];
}

/** @type {(axis: TimeAxis) => Content[]} */
function waitingLane(axis) {
  const rows = tables["waits.timeline"];
  if (rows.length === 0) return [];
  const intervals = byInterval(rows.map((row) => ({ ...row, name: row.pattern, value: 100 * row.share })));
  const most = [1, 2, 5, 10, 20, 50].find((limit) => highestStack(intervals) <= limit) ?? 100;
  const ticks = [0, 0.5, 1].map((at) => ({ at, label: `${at * most}%` }));
  const plot = timePlot(axis, 100, { title: "Share of time", ticks });
  drawLayers(plot, axis, intervals, most);
  /** @type {Chart["describe"]} */
  const describe = (part) => [
    `Waiting from ${formatSpan(intervals[part][0])}`,
    ...intervals[part].map(
      ({ name, share }) => phrase`${swatch(name)}${formatPattern(name)}: ${strong(formatShare(share))} of the time`,
    ),
  ];
  const spans = intervals.map(([span]) => span);
  const patterns = rows.map((row) => row.pattern);
  const chart = { title: "Waiting", layout: spanLayout(axis, spans), describe };
  return [heading(chart.title), legend(patterns, formatPattern), finishPlot(plot, chart)];
}

/** @type {(axis: TimeAxis) => Content[]} */
function pathLane(axis) {
  const rows = tables["path.timeline"];
  if (rows.length === 0 || !hasCpuPeers) return [];
  const labels = [...new Set(rows.map((row) => row.location_label))].sort(nameOrder.compare);
  const lanes = clamped(labels.length, 2, MOST_PATH_LANES);
  const height = lanes * PATH_LANE_HEIGHT;
  const ticks = cellTicks(labels.length, lanes, (index) => labels[index]);
  const plot = timePlot(axis, height, { title: "", ticks: ticks.map(({ at, label }) => ({ at: 1 - at, label })) });
  const lane = height / labels.length;
  const thickness = clamped(lane - 4, 2, 10);
  const boxes = rows.map(({ start, end, location_label: label }) => {
    const [left, right] = [start, end].map((time) => plot.left + timePosition(axis, time) * plot.width);
    const top = plot.top + (labels.indexOf(label) + 0.5) * lane - thickness / 2;
    return `M${left} ${top}H${right}v${thickness}H${left}Z`;
  });
  plot.svg.append(shape("path", { class: "mark", d: boxes.join("") }));
  /** @type {Chart["describe"]} */
  const describe = (part) => [
    `The critical path from ${formatSpan(rows[part])}`,
    phrase`${formatShare(rows[part].share)} of it is on ${strong(rows[part].location_label)}`,
  ];
  const chart = { title: "Critical path", layout: spanLayout(axis, rows), describe };
  return [heading(chart.title), note("The location that holds most of it at each moment."), finishPlot(plot, chart)];
}

/**
 * A band from the lowest value to the highest. It goes on through intervals with no sample, as the last value does.
 * @type {(axis: TimeAxis, total: Tables["counters.totals"][number]) => Content[]}
 */
function counterLane(axis, { counter, locations, samples, min, mean, max, unit }) {
  const rows = counterRows.filter((row) => row.counter === counter);
  const low = Math.min(Number(min), 0);
  const high = Number(max) > low ? Number(max) : low + 1;
  const scale = fittingUnit(COUNT_UNITS, Math.max(-low, high));
  const ticks = roundTicks(low / scale.size, high / scale.size, 4).map(({ at, label }) => ({
    at,
    label: label === "0" ? label : label + scale.name,
  }));
  const plot = timePlot(axis, 80, { title: shortened(unit, 12), ticks });
  const boxes = rows.map((row, index) => {
    const edges = [row.start, rows[index + 1]?.start ?? row.end];
    const [left, right] = edges.map((time) => plot.left + timePosition(axis, time) * plot.width);
    const [top, bottom] = [row.max, row.min].map((at) => plot.top + ((high - Number(at)) / (high - low)) * plot.height);
    return `M${left} ${top}H${right}V${bottom}H${left}Z`;
  });
  plot.svg.append(shape("path", { class: "mark band", d: boxes.join("") }));
  /** @type {(value: number) => string} */
  const format = (value) =>
    withUnit(Math.abs(Number(value)) < 1000 ? axisNumbers.format(value) : formatCount(value), unit);
  /** @type {(range: {min: number, max: number}) => string} */
  const formatRange = (range) =>
    range.min === range.max ? format(range.min) : `${format(range.min)} to ${format(range.max)}`;
  /** @type {Chart["describe"]} */
  const describe = (part) => [`From ${formatSpan(rows[part])}`, strong(formatRange(rows[part]))];
  const chart = { title: shortened(counter, 100), layout: spanLayout(axis, rows), describe };
  const about = `${counted(samples, "sample")} on ${counted(locations, "location")}, with a mean of ${format(mean)}.`;
  return [heading(chart.title), note(about), finishPlot(plot, chart)];
}

/** @type {(axis: TimeAxis) => Content[]} */
function counterLanes(axis) {
  const lanes = tables["counters.totals"].map((total) => counterLane(axis, total));
  const folded = lanes.splice(UNFOLDED_COUNTERS);
  if (folded.length === 0) return lanes.flat();
  const rest = leftOut("counters.totals", "other counter");
  const summary = element("summary", "", counted(folded.length, "more counter"));
  return [...lanes.flat(), element("details", "", summary, ...folded.flat(), rest && note(rest))];
}

/** @type {(width: number) => HTMLElement} */
function drawTimeline(width) {
  const spans = [...classRows, ...counterRows, ...tables["waits.timeline"], ...tables["path.timeline"]];
  const end = largest(spans.map((span) => sinceStart(span.end)));
  const earliest = spans.reduce((least, span) => Math.min(least, Number(sinceStart(span.start))), end);
  const start = earliest > 0 && earliest < 0.05 * end ? 0 : earliest;
  const letters = largest(tables["path.timeline"].map((row) => row.location_label.length));
  const left = Math.max(AXIS_MARGIN, letters * LETTER_WIDTH + 8);
  const axis = { start, end, left, width: width - left - PLOT_MARGIN };
  const classes = kinds.flatMap((kind) => classLane(axis, kind));
  return element("div", "", ...classes, ...waitingLane(axis), ...pathLane(axis), ...counterLanes(axis));
}

/** @returns {Content[]} */
function timelineView() {
  if (!isTrace) return [lack("A profile holds totals but no times. Record a trace to see the run over time.")];
  if (classRows.length + counterRows.length === 0) return [lack("No time passes inside a region in what was read.")];
  const about = note("Outside any region, a main thread counts as computing, and other locations are not counted.");
  const findings = descriptionsOn(["late", "device", "streams", "startup"]);
  return [...findings, about, ...notesOn(["clocks"]), fitted(drawTimeline).holder];
}
