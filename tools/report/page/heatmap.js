// The costliest regions, by location.

/** @typedef {{first: number, count: number}} Columns */

const HEAT_ROW_HEIGHT = 20;
const HEAT_ZOOM_COLUMNS = 64;

/** The distance from a region's mean, as a share of it, that gets the strongest colour. */
const HEAT_RANGE = 0.5;

/**
 * Where columns share a pixel, the largest stands for them all, so that no slow location is hidden.
 * @type {(values: (number|null)[], shown: Columns, cell: number, cells: number) => number}
 */
function largestColumn(values, { first, count }, cell, cells) {
  const end = first + Math.floor(((cell + 1) * count) / cells);
  let best = first + Math.floor((cell * count) / cells);
  for (let column = best + 1; column < end; column++) if ((values[column] ?? -1) > (values[best] ?? -1)) best = column;
  return best;
}

/** @type {(row: Locations["rows"][number], column: number) => Content[]} */
function describeHeatCell(row, column) {
  const { columns, group } = report.locations;
  const region = report.regions[row.region];
  const value = row.values[column];
  const place = formatPlace(columns[column]);
  const ratio = value !== null && region.mean > 0 ? `, ${(value / region.mean).toFixed(2)}× the mean` : "";
  return [
    regionName(region.name, 200),
    group > 1 ? `The largest of ${group} locations from ${place}` : `Location ${place}`,
    value === null ? "Did not run here" : phrase`${strong(formatAmount(value))}${ratio}`,
  ];
}

/** @type {(plot: Plot) => HTMLElement} */
function heatRowNames(plot) {
  const size = `${HEAT_ROW_HEIGHT}px`;
  const names = report.locations.rows.map((row) =>
    styled(element("div", "clip", regionName(report.regions[row.region].name, 200)), { height: size, lineHeight: size }),
  );
  return styled(element("div", "row-names", ...names), { top: `${plot.top}px`, width: `${plot.left}px` });
}

/** @type {(width: number, shown: Columns, colour: (value: number, region: Region) => string, zoom: (column: number) => void) => HTMLElement} */
function drawHeatmap(width, shown, colour, zoom) {
  const { columns, rows } = report.locations;
  const longestName = largest(rows.map((row) => visibleNames[report.regions[row.region].name].length));
  const left = Math.round(Math.min(width * 0.3, longestName * 7.6 + 14));
  const area = { left, width: width - left - PLOT_MARGIN, height: rows.length * HEAT_ROW_HEIGHT };

  /** @type {(index: number) => string} */
  const label = (index) => visibleNames[columns[shown.first + index][0]];
  const ticks = cellTicks(shown.count, area.width / (label(shown.count - 1).length * 7.5 + 18), label);
  const plot = makePlot(area, { title: "Location", ticks }, { title: "", ticks: [] });
  plot.root.append(heatRowNames(plot));

  const cells = Math.min(shown.count, Math.floor(plot.width / 2));
  const { canvas, paint } = cellGrid(plot, cells, rows.length);
  rows.forEach((row, index) => {
    for (let cell = 0; cell < cells; cell++) {
      const value = row.values[largestColumn(row.values, shown, cell, cells)];
      if (value !== null) paint(cell, index, colour(value, report.regions[row.region]));
    }
  });
  withTooltip(canvas, (x, y) => {
    const row = rows[Math.floor(y * rows.length)];
    return describeHeatCell(row, largestColumn(row.values, shown, Math.floor(x * cells), cells));
  });
  if (shown.count > 2 * HEAT_ZOOM_COLUMNS) {
    canvas.className = "zoomable";
    canvas.addEventListener("click", (event) => zoom(shown.first + Math.floor(pointIn(canvas, event)[0] * shown.count)));
  }
  return plot.root;
}

/** @returns {Content[]} */
function heatmapView() {
  const { columns, rows } = report.locations;
  if (rows.length === 0) return [lack(`No region has any ${measure} to show.`)];
  const most = largest(rows.map((row) => report.regions[row.region].max));
  const range = formatShare(HEAT_RANGE, 1).replace(".0", "");

  /** @type {{title: string, legend: HTMLElement, colour: (value: number, region: Region) => string}[]} */
  const scales = [
    {
      title: "Against the region's mean",
      legend: rampLegend(DIVERGING, `${range} below`, `${range} above`),
      colour: (value, { mean }) => rampColour(DIVERGING, 0.5 + (value / mean - 1) / (2 * HEAT_RANGE)),
    },
    {
      title: `Absolute ${measure}`,
      legend: rampLegend(SEQUENTIAL, "0", formatAmount(most)),
      colour: (value) => rampColour(SEQUENTIAL, value / most),
    },
  ];
  if (rows.every((row) => report.regions[row.region].locations < 2)) scales.reverse();
  let scale = scales[0];
  const all = { first: 0, count: columns.length };
  let shown = all;

  /** @type {(columns: Columns) => void} */
  const show = (next) => {
    shown = next;
    reset.hidden = shown === all;
    legend.replaceChildren(scale.legend);
    chart.redraw();
  };
  /** @type {(column: number) => void} */
  const zoom = (column) => {
    const first = Math.min(Math.max(column - HEAT_ZOOM_COLUMNS / 2, 0), all.count - HEAT_ZOOM_COLUMNS);
    show({ first, count: HEAT_ZOOM_COLUMNS });
  };
  const chart = fitted((width) => drawHeatmap(width, shown, scale.colour, zoom));
  const legend = element("div", "", scale.legend);
  const reset = Object.assign(button("Show all locations", () => show(all)), { hidden: true });
  const scaleChoice = choice(scales.map(({ title }) => title), (index) => {
    scale = scales[index];
    show(shown);
  });

  const which = rows.length < report.region_count ? `the ${rows.length} costliest regions` : "each region";
  const crowded = all.count > 2 * HEAT_ZOOM_COLUMNS ? " Where locations share a cell, the largest shows. Click to zoom in." : "";
  return [
    note(`Exclusive ${measure} of ${which} on each location. A blank cell did not run it.${crowded}`),
    element("div", "controls", scaleChoice, reset, legend),
    chart.holder,
  ];
}
