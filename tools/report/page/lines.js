// Charts of values against the size of a run, which has a logarithmic axis.

/**
 * @typedef {object} Line
 * @property {string} tone
 * @property {() => Content} name
 * @property {(number|null)[]} values One for each size.
 * @property {[low: number, high: number][]} [ranges] Over the repeats of each size.
 */

/**
 * @typedef {object} ValueAxis
 * @property {string} title
 * @property {Tick[]} ticks
 * @property {(value: number) => number} position From 0 to 1, and not finite for a value that it cannot show.
 */

const LINES_HEIGHT = 220;

/** The share of a logarithmic axis that stays free at each end, so that no point lies on the edge. */
const LOG_AXIS_INSET = 0.05;

/** @type {(low: number, high: number) => (value: number) => number} */
const logPosition = (low, high) => (value) =>
  LOG_AXIS_INSET + (1 - 2 * LOG_AXIS_INSET) * (Math.log(value / low) / Math.log(high / low));

/** @type {(lines: Line[]) => number[]} */
const positiveValues = (lines) =>
  lines.flatMap(({ values, ranges = [] }) => [...values, ...ranges.flat()].map(Number)).filter((value) => value > 0);

/**
 * An axis that spans at least a factor of two, with ticks at 1, 2 and 5 times a power of ten, or at fewer of them.
 * @type {(title: string, lines: Line[], unitSize?: number) => ValueAxis}
 */
function logAxis(title, lines, unitSize = 1) {
  const values = positiveValues(lines);
  const high = largest(values) || unitSize;
  const low = Math.min(...values, high / 2);
  const position = logPosition(low, high);
  const [first, last] = [low, high].map((value) => Math.floor(Math.log10(value / unitSize)));
  const decades = Math.log10(high / low);
  const factors = decades < 0.7 ? [1, 1.5, 2, 3, 4, 5, 6, 8] : decades < 3 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = first; power <= last + 1; power += Math.ceil(decades / 8)) {
    for (const factor of factors) {
      const number = factor * 10 ** power;
      ticks.push({ at: position(number * unitSize), label: axisNumbers.format(number) });
    }
  }
  return { title, position, ticks: ticks.filter(({ at }) => at >= 0 && at <= 1) };
}

/**
 * From 0 to 100%, and higher if a line is, up to 200%. What lies above that is drawn at the top.
 * @type {(title: string, lines: Line[]) => ValueAxis}
 */
function shareAxis(title, lines) {
  const most = 1.05 * clamped(largest(positiveValues(lines)), 1, 2);
  const ticks = roundTicks(0, 100 * most, 6).map(({ at, label }) => ({ at, label: `${label}%` }));
  return { title, ticks, position: (value) => Math.min(value / most, 1) };
}

/**
 * A tick for each size whose label has room.
 * @type {(counts: number[], positions: number[], width: number) => Tick[]}
 */
function sizeTicks(counts, positions, width) {
  const room = 10 + LETTER_WIDTH * formatCount(largest(counts)).length;
  /** @type {Tick[]} */
  const ticks = [];
  positions.forEach((at, index) => {
    const before = ticks.at(-1)?.at ?? -Infinity;
    if ((at - before) * width >= room) ticks.push({ at, label: formatCount(counts[index]) });
  });
  return ticks;
}

/** @type {(plot: Plot, positions: number[], y: ValueAxis, line: Line) => void} */
function drawLine(plot, positions, y, { tone, values, ranges }) {
  /** @type {(value: number) => number} */
  const heightOf = (value) => plot.top + plot.height * (1 - y.position(value));
  let path = "";
  let isJoined = false;
  const points = values.flatMap((value, index) => {
    const [cx, cy] = [plot.left + positions[index] * plot.width, heightOf(value ?? NaN)];
    if (Number.isFinite(cy)) path += `${isJoined ? "L" : "M"}${cx} ${cy}`;
    isJoined = Number.isFinite(cy);
    return isJoined ? [{ cx, cy, range: ranges?.[index] }] : [];
  });
  for (const { cx, range } of points) {
    const [low, high] = (range ?? []).map(heightOf);
    if (Number.isFinite(low) && low > high) path += `M${cx - 5} ${low}h10m-5 0V${high}m-5 0h10`;
  }
  plot.svg.append(shape("path", { class: `line ${toneOf(tone)}`, d: path }));
  if (tone === "ideal") return;
  plot.svg.append(...points.map(({ cx, cy }) => shape("circle", { class: `mark ${toneOf(tone)}`, cx, cy, r: 3.5 })));
}

/** @type {(positions: number[]) => Layout} */
const nearestLayout = (positions) => ({
  partAt(x) {
    const distances = positions.map((at) => Math.abs(at - x));
    return distances.indexOf(Math.min(...distances));
  },
  step: (part, right) => clamped(part + right, 0, positions.length - 1),
  boxOf: (part) => [positions[part] - 0.02, 0, 0.04, 1],
});

/**
 * @typedef {object} LineChart
 * @property {string} title
 * @property {number[]} counts The sizes, ascending.
 * @property {string} noun What they count.
 * @property {Line[]} lines The first is drawn on top.
 * @property {ValueAxis} y
 * @property {(value: number|null) => string} format
 */

/** @type {(width: number, chart: LineChart) => HTMLElement} */
function lineChart(width, { title, counts, noun, lines, y, format }) {
  const positions = counts.length > 1 ? counts.map(logPosition(counts[0], largest(counts))) : [0.5];
  const letters = largest(y.ticks.map(({ label }) => label.length));
  const left = Math.max(AXIS_MARGIN, 28 + letters * LETTER_WIDTH);
  const area = { left, width: width - left - PLOT_MARGIN, height: LINES_HEIGHT };
  const plot = makePlot(area, { title: `${capitalised(noun)}s`, ticks: sizeTicks(counts, positions, area.width) }, y);
  for (const line of [...lines].reverse()) drawLine(plot, positions, y, line);
  /** @type {Chart["describe"]} */
  const describe = (part) => [
    counted(counts[part], noun),
    ...lines.map(({ tone, name, values, ranges }) => {
      const [low, high] = ranges?.[part] ?? [0, 0];
      const range = low < high ? ` (${format(low)} to ${format(high)})` : "";
      return phrase`${swatch(tone)}${name()}: ${strong(format(values[part]))}${range}`;
    }),
  ];
  const names = element("div", "legend", ...lines.map(({ tone, name }) => element("span", "", swatch(tone), name())));
  return element("div", "", names, finishPlot(plot, { title, layout: nearestLayout(positions), describe }));
}
