// The costliest regions, by location.

/** @typedef {{first: number, count: number}} Columns */

/**
 * @typedef {object} HeatScale
 * @property {string} title
 * @property {Ramp} ramp
 * @property {[low: string, high: string]} ends
 * @property {number} neutral The position on the ramp that is of least interest.
 * @property {(value: number, region: Region) => number} position
 */

const HEAT_ROW_HEIGHT = 20;
const HEAT_ZOOM_COLUMNS = 64;

/** @returns {HeatScale[]} The more telling first. */
function heatScales() {
  const regions = report.regions.slice(0, report.locations.rows.length);
  const most = largest(regions.map((region) => region.max));
  /** @type {HeatScale[]} */
  const scales = [
    {
      title: "Against the region's mean",
      ramp: DIVERGING,
      ends: ["50% below", "50% above"],
      neutral: 0.5,
      position: (value, { mean }) => value / mean - 0.5,
    },
    {
      title: `Absolute ${measure}`,
      ramp: SEQUENTIAL,
      ends: ["0", formatAmount(most)],
      neutral: 0,
      position: (value) => value / most,
    },
  ];
  return regions.some((region) => region.max > 1.1 * region.min) ? scales : scales.reverse();
}

/**
 * Where columns share a cell, the most extreme stands for them all, so that no outlier is hidden.
 * @type {(row: number, scale: HeatScale, first: number, end: number) => number}
 */
function extremeColumn(row, scale, first, end) {
  const values = report.locations.rows[row].slice(first, end);
  const distances = values.map((value) =>
    value === null ? -1 : Math.abs(scale.position(value, report.regions[row]) - scale.neutral),
  );
  return first + distances.indexOf(Math.max(...distances));
}

/** @type {(row: number, column: number) => Content[]} */
function describeHeatCell(row, column) {
  const { columns, rows, group } = report.locations;
  const region = report.regions[row];
  const value = rows[row][column];
  const place = formatPlace(columns[column]);
  return [
    regionName(region.name, 200),
    group > 1 ? `The largest of ${group} locations from ${place}` : capitalised(place),
    value === null
      ? "Did not run here"
      : phrase`${strong(formatAmount(value))}, ${(value / region.mean).toFixed(2)}× the mean`,
  ];
}

/** @type {(plot: Plot, regions: Region[]) => HTMLElement} */
function heatRowNames(plot, regions) {
  const names = regions.map((region) => {
    const name = regionName(region.name, 200);
    name.className = "clip";
    const share = note(formatShare(region.exclusive, grandTotal));
    return styled(element("div", "", name, share), { height: `${HEAT_ROW_HEIGHT}px` });
  });
  return styled(element("div", "row-names", ...names), { top: `${plot.top}px`, width: `${plot.left}px` });
}

/**
 * OTF2 numbers threads and streams in the billions. Where there is room, their ranks and labels say what they are.
 * @type {(shown: Columns, width: number) => Tick[]}
 */
function locationTicks({ first, count }, width) {
  const places = report.locations.columns.slice(first, first + count);
  const letters = largest(places.map(([name]) => visibleNames[name].length));
  const ticks = cellTicks(count, width / (letters * 7.5 + 18), (index) => visibleNames[places[index][0]]);
  if (letters < 9) return ticks;
  return ticks.map((tick) => {
    const [, rank, label] = places[Math.floor(tick.at * count)];
    return { ...tick, details: [`rank ${rank}`, shortened(visibleNames[label], Math.floor(width / ticks.length / 7))] };
  });
}

/** @type {(width: number, shown: Columns, scale: HeatScale, zoom: (column: number) => void) => HTMLElement} */
function drawHeatmap(width, shown, scale, zoom) {
  const { rows } = report.locations;
  const regions = report.regions.slice(0, rows.length);
  const longestName = largest(regions.map((region) => visibleNames[region.name].length));
  const left = Math.round(Math.min(width * 0.36, longestName * 7.6 + 66));
  const area = { left, width: width - left - PLOT_MARGIN, height: rows.length * HEAT_ROW_HEIGHT };
  const plot = makePlot(area, { title: "Location", ticks: locationTicks(shown, area.width) }, NO_AXIS);
  plot.root.append(heatRowNames(plot, regions));

  const cells = Math.min(shown.count, Math.floor(plot.width / 2));
  /** @type {(cell: number) => number} */
  const firstOf = (cell) => shown.first + Math.floor((cell * shown.count) / cells);
  /** @type {(row: number, cell: number) => number} */
  const columnAt = (row, cell) => extremeColumn(row, scale, firstOf(cell), firstOf(cell + 1));

  const { canvas, paint } = cellGrid(plot, cells, rows.length);
  regions.forEach((region, row) => {
    for (let cell = 0; cell < cells; cell++) {
      const value = rows[row][columnAt(row, cell)];
      if (value !== null) paint(cell, row, rampColour(scale.ramp, scale.position(value, region)));
    }
  });
  withTooltip(canvas, (x, y) => {
    const row = Math.floor(y * rows.length);
    return describeHeatCell(row, columnAt(row, Math.floor(x * cells)));
  });
  if (shown.count > 2 * HEAT_ZOOM_COLUMNS) {
    canvas.className = "zoomable";
    canvas.addEventListener("click", (event) => zoom(firstOf(pointIn(canvas, event)[0] * cells)));
  }
  return plot.root;
}

/** @returns {Content[]} */
function heatmapView() {
  const { columns, rows } = report.locations;
  if (rows.length === 0) return [lack(`No region has any ${measure} to show.`)];
  const scales = heatScales();
  const all = { first: 0, count: columns.length };
  let scale = scales[0];
  let shown = all;

  /** @type {(next: Columns) => void} */
  const show = (next) => {
    shown = next;
    chart.redraw();
  };
  /** @type {(column: number) => void} */
  const zoom = (column) => {
    const first = Math.min(Math.max(column - HEAT_ZOOM_COLUMNS / 2, 0), all.count - HEAT_ZOOM_COLUMNS);
    show({ first, count: HEAT_ZOOM_COLUMNS });
  };
  const legend = element("div");
  const reset = button("Show all locations", () => show(all));
  const chart = fitted((width) => {
    reset.hidden = shown === all;
    legend.replaceChildren(rampLegend(scale.ramp, ...scale.ends));
    return drawHeatmap(width, shown, scale, zoom);
  });
  const scaleChoice = choice(scales, (chosen) => {
    scale = chosen;
    chart.redraw();
  });

  const which = rows.length < report.region_count ? `the ${rows.length} costliest regions` : "each region";
  const crowded = all.count > 2 * HEAT_ZOOM_COLUMNS ? " A shared cell shows its most extreme. Click to zoom in." : "";
  return [
    note(`Exclusive ${measure} of ${which}, beside its share of the total. Blank means not run.${crowded}`),
    element("div", "controls", scaleChoice, reset, legend),
    chart.holder,
  ];
}
