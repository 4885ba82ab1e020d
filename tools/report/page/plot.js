// Axes, colour scales and grids of cells, which the charts share.

/** @typedef {{at: number, label: string}} Tick `at` runs from 0 to 1 along the axis. */
/** @typedef {{title: string, ticks: Tick[]}} Axis */
/** @typedef {{root: HTMLElement, svg: SVGElement, left: number, top: number, width: number, height: number}} Plot */
/** @typedef {number[][]} Ramp Red, green and blue at equal steps. */

/** To the left of a plot for its y axis, and to the right for the last label of its x axis. */
const AXIS_MARGIN = 64;
const PLOT_MARGIN = 24;

/** Of an axis's labels, on average. */
const LETTER_WIDTH = 7;

/** @type {Axis} */
const NO_AXIS = { title: "", ticks: [] };

const darkTheme = matchMedia("(prefers-color-scheme: dark)");
const axisNumbers = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 7 });

/** In either theme, the least telling colour is the nearest to the background. */
const sequentialRamp = () =>
  makeRamp(darkTheme.matches ? "27405f 2a62a3 4c93d8 9bc9f0 eaf4fd" : "deebf7 8cbce2 3e83c4 1a4c94 0e2458");
const divergingRamp = () =>
  makeRamp(darkTheme.matches ? "7db8f5 3c6ea5 39404b b55d3c ff8f6b" : "2666b0 89b7dd e8e6e2 f09e72 ba2c26");

/** @type {(values: Exact[]) => Exact} */
const exactLargest = (values) => values.reduce((most, value) => (value > most ? value : most), 0);

/** @type {(values: Exact[]) => number} */
const largest = (values) => Number(exactLargest(values));

/** @type {(colours: string) => Ramp} */
function makeRamp(colours) {
  return colours.split(" ").map((colour) => [0, 2, 4].map((at) => parseInt(colour.slice(at, at + 2), 16)));
}

/** @type {(tag: string, attributes: Record<string, string|number>, ...children: Content[]) => SVGElement} */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Ticks at round numbers.
 * @type {(low: number, high: number, most: number, leastStep?: number) => Tick[]}
 */
function roundTicks(low, high, most, leastStep = 0) {
  if (!(high > low)) return [{ at: 0.5, label: axisNumbers.format(low) }];
  const rough = Math.max((high - low) / Math.max(most, 1), leastStep, high * 1e-6);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high + step * 1e-9; index++) {
    ticks.push({ at: (index * step - low) / (high - low), label: axisNumbers.format(index * step || 0) });
  }
  return ticks;
}

/**
 * As many round numbers as fit along a horizontal axis.
 * @type {(low: number, high: number, width: number) => Tick[]}
 */
const fittingTicks = (low, high, width) =>
  roundTicks(low, high, width / Math.max(64, 24 + LETTER_WIDTH * formatCount(Math.round(high)).length));

/**
 * Ticks at the middles of some of `count` cells.
 * @type {(count: number, most: number, label: (index: number) => string) => Tick[]}
 */
function cellTicks(count, most, label) {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(count / Math.max(most, 1))));
  return Array.from({ length: Math.ceil(count / step) }, (_, index) => ({
    at: (index * step + 0.5) / count,
    label: label(index * step),
  }));
}

/**
 * Draws the axes round an area of the given size. The y axis runs upward.
 * @type {(area: {left: number, width: number, height: number}, x: Axis, y: Axis) => Plot}
 */
function makePlot({ left, width, height }, x, y) {
  const top = 8;
  const bottom = top + height;
  const titleY = bottom + (x.title ? 36 : 0);
  const right = left + width + PLOT_MARGIN;
  const svg = shape("svg", { width: right, height: titleY + 6, "aria-hidden": "true" });
  for (const { at, label } of x.ticks) {
    const position = left + at * width;
    const half = (label.length * LETTER_WIDTH) / 2;
    svg.append(
      shape("line", { class: "tick", x1: position, x2: position, y1: bottom, y2: bottom + 4 }),
      shape("text", { x: clamped(position, half, right - half), y: bottom + 17, "text-anchor": "middle" }, label),
    );
  }
  for (const { at, label } of y.ticks) {
    const position = bottom - at * height;
    svg.append(
      shape("line", { class: "grid", x1: left - 4, x2: left + width, y1: position, y2: position }),
      shape("text", { x: left - 8, y: position + 4, "text-anchor": "end" }, label),
    );
  }
  svg.append(
    shape("text", { x: left + width / 2, y: titleY, "text-anchor": "middle" }, x.title),
    shape("text", { transform: `translate(11 ${top + height / 2}) rotate(-90)`, "text-anchor": "middle" }, y.title),
  );
  return { root: element("div", "plot", svg), svg, left, top, width, height };
}

/**
 * Lays the contents over a plot's area, lets the user read its values, and gives the whole.
 * @type {(plot: Plot, chart: Chart, ...contents: Content[]) => HTMLElement}
 */
function finishPlot({ root, left, top, width, height }, chart, ...contents) {
  const cover = element("div", "", ...contents);
  explore(cover, chart);
  root.append(styled(cover, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }));
  return root;
}

/** @type {(ramp: Ramp, share: number) => string} */
function rampColour(ramp, share) {
  const position = clamped(share, 0, 1) * (ramp.length - 1);
  const below = Math.min(Math.floor(position), ramp.length - 2);
  const mixed = ramp[below].map((from, channel) => from + (ramp[below + 1][channel] - from) * (position - below));
  return `rgb(${mixed.map(Math.round)})`;
}

/** @type {(ramp: Ramp, low: string, high: string) => HTMLElement} */
function rampLegend(ramp, low, high) {
  const background = `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour})`)})`;
  return element("div", "legend scale", low, styled(element("span", "ramp"), { background }), high);
}

/**
 * A grid of cells as large as a plot, and the function that colours one. Rows count from the top.
 * @param {Plot} plot
 * @param {number} columns
 * @param {number} rows
 * @returns {{canvas: HTMLCanvasElement, paint: (column: number, row: number, colour: string) => void}}
 */
function cellGrid(plot, columns, rows) {
  const canvas = element("canvas");
  canvas.width = Math.round(plot.width * devicePixelRatio);
  canvas.height = Math.round(plot.height * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(index: number, count: number, size: number) => [start: number, length: number]} */
  const span = (index, count, size) => {
    const start = Math.floor((index * size) / count);
    const gap = size / count >= 7 * devicePixelRatio && index + 1 < count ? 1 : 0;
    return [start, Math.max(1, Math.floor(((index + 1) * size) / count) - start - gap)];
  };
  return {
    canvas,
    paint(column, row, colour) {
      const [x, width] = span(column, columns, canvas.width);
      const [y, height] = span(row, rows, canvas.height);
      context.fillStyle = colour;
      context.fillRect(x, y, width, height);
    },
  };
}

/**
 * A bar for each count, side by side.
 * @param {{width: number, counts: number[], x: Axis, yTitle: string, describe: Chart["describe"]}} chart
 * @returns {HTMLElement}
 */
function barChart({ width, counts, x, yTitle, describe }) {
  const most = largest(counts);
  const unit = most < 1e4 ? COUNT_UNITS[0] : fittingUnit(COUNT_UNITS, most);
  const ticks = roundTicks(0, most / unit.size, 4, 1 / unit.size).map(({ at, label }) => ({
    at,
    label: at > 0 ? label + unit.name : label,
  }));
  const plot = makePlot({ left: AXIS_MARGIN, width: width - AXIS_MARGIN - PLOT_MARGIN, height: 96 }, x, {
    title: yTitle,
    ticks,
  });
  const step = plot.width / counts.length;
  counts.forEach((count, index) => {
    const height = count > 0 ? Math.max(1.5, (plot.height * count) / most) : 0;
    const left = plot.left + index * step + 1;
    plot.svg.append(
      shape("rect", { class: "mark", x: left, y: plot.top + plot.height - height, width: step - 2, height }),
    );
  });
  return finishPlot(plot, { title: `${yTitle} by ${x.title}`, layout: gridLayout(counts.length), describe });
}

/**
 * Holds a drawing that is made again whenever the width or the theme changes, or `redraw` is called.
 * @type {(draw: (width: number) => Content) => {holder: HTMLElement, redraw: () => void}}
 */
function fitted(draw) {
  const holder = element("div", "fitted");
  let drawnWidth = 0;
  const redraw = () => {
    const hadFocus = holder.contains(document.activeElement);
    hideValues();
    drawnWidth = holder.clientWidth;
    holder.replaceChildren(draw(Math.max(drawnWidth, 240)));
    if (hadFocus) /** @type {HTMLElement} */ (holder.querySelector(".chart")).focus({ preventScroll: true });
  };
  queueMicrotask(redraw);
  addEventListener("resize", () => holder.clientWidth !== drawnWidth && redraw());
  darkTheme.addEventListener("change", redraw);
  return { holder, redraw };
}
