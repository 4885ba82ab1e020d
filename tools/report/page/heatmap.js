// The costliest regions, by location.

/** @typedef {{first: number, count: number}} ColumnRange */

/**
 * The part of the heat map for one kind of location.
 * @typedef {object} HeatGrid
 * @property {string} kind
 * @property {HeatRegion[]} regions
 * @property {HeatColumn[]} columns
 * @property {HeatCell[]} cells Row by row.
 */

/**
 * @typedef {object} HeatScale
 * @property {string} title
 * @property {() => Ramp} ramp
 * @property {(most: Exact) => [low: string, high: string]} ends
 * @property {(value: number, mean: number, most: number) => number} position On the ramp.
 */

const HEAT_CELL_HEIGHT = 20;
const HEAT_ZOOM_COLUMNS = 64;

/** In a narrower chart, each name stands above its row. */
const HEAT_NAMES_BESIDE = 640;

/** @type {HeatScale[]} */
const HEAT_SCALES = [
  {
    title: "Against the region's mean",
    ramp: divergingRamp,
    ends: () => ["50% below", "50% above"],
    position: (value, mean) => value / mean - 0.5,
  },
  {
    title: `Absolute ${measure}`,
    ramp: sequentialRamp,
    ends: (most) => ["0", formatAmount(most)],
    position: (value, _mean, most) => value / most,
  },
];

/** @returns {HeatGrid[]} */
function heatGrids() {
  let end = 0;
  return [...new Set(tables["heatmap.regions"].map(({ kind }) => kind))].map((kind) => {
    const regions = tables["heatmap.regions"].filter((row) => row.kind === kind);
    const columns = tables["heatmap.columns"].filter((row) => row.kind === kind);
    const start = end;
    end += regions.length * columns.length;
    return { kind, regions, columns, cells: tables.heatmap.slice(start, end) };
  });
}

/**
 * Where the screen has no room for each column, the one farthest from the mean stands for its neighbours, as it does
 * in a column that the library made of several locations. So no outlier is hidden, whether high or low.
 * @type {(grid: HeatGrid, row: number, range: ColumnRange) => number}
 */
function extremeColumn({ regions, columns, cells }, row, { first, count }) {
  const start = row * columns.length + first;
  const distances = cells
    .slice(start, start + count)
    .map(({ exclusive }) => (exclusive === null ? -1 : Math.abs(Number(exclusive) - Number(regions[row].mean))));
  return first + distances.indexOf(Math.max(...distances));
}

/** @type {(grid: HeatGrid, row: number, range: ColumnRange) => Content[]} */
function describeHeatCell(grid, row, range) {
  const { region, mean } = grid.regions[row];
  const column = extremeColumn(grid, row, range);
  const { exclusive, location_label: label } = grid.cells[row * grid.columns.length + column];
  const from = grid.columns[range.first].first_label;
  const to = grid.columns[range.first + range.count - 1].last_label;
  const isShared = range.count > 1 || grid.columns[column].locations > 1;
  if (exclusive === null) return [regionName(region, 200), `Did not run on ${isShared ? `${from} to ${to}` : from}`];
  return [
    regionName(region, 200),
    phrase`${strong(formatAmount(exclusive))} on ${label ?? grid.columns[column].first_label}`,
    `The mean is ${formatAmount(mean)}`,
    ...(isShared ? [`The most extreme from ${from} to ${to}`] : []),
  ];
}

/** @type {(plot: Plot, regions: HeatRegion[], above: boolean) => HTMLElement} */
function heatRowNames(plot, regions, above) {
  const names = regions.map(({ region, share }) => {
    const name = Object.assign(regionName(region, 200), { className: "clip" });
    return styled(element("div", "", name, note(formatShare(share))), { height: `${plot.height / regions.length}px` });
  });
  return styled(element("div", above ? "row-names above" : "row-names", ...names), {
    top: `${plot.top}px`,
    width: `${above ? plot.width : plot.left}px`,
  });
}

/** @type {(grid: HeatGrid, shown: ColumnRange, width: number) => Plot} */
function heatPlot({ regions, columns }, shown, width) {
  const above = width < HEAT_NAMES_BESIDE;
  const longestName = largest(regions.map(({ region }) => region.length));
  const left = above ? 0 : Math.round(Math.min(width * 0.36, longestName * 7.6 + 66));
  const area = { left, width: width - left - PLOT_MARGIN, height: regions.length * HEAT_CELL_HEIGHT * (above ? 2 : 1) };
  const labels = columns.slice(shown.first, shown.first + shown.count).map((column) => column.first_label);
  const labelWidth = largest(labels.map((label) => label.length)) * LETTER_WIDTH * (above ? 1.5 : 1) + 12;
  const ticks = cellTicks(shown.count, area.width / labelWidth, (index) => labels[index]);
  const plot = makePlot(area, { title: "Location", ticks }, NO_AXIS);
  plot.root.append(heatRowNames(plot, regions, above));
  return plot;
}

/**
 * @param {{grid: HeatGrid, shown: ColumnRange, scale: HeatScale}} view
 * @param {number} width
 * @param {(column: number) => void} zoom
 * @returns {HTMLElement}
 */
function drawHeatmap({ grid, shown, scale }, width, zoom) {
  const { regions, columns, cells } = grid;
  const plot = heatPlot(grid, shown, width);
  const count = Math.min(shown.count, Math.floor(plot.width / 2));
  /** @type {(cell: number) => ColumnRange} */
  const rangeOf = (cell) => {
    const [start, end] = [cell, cell + 1].map((edge) => Math.floor((edge * shown.count) / count));
    return { first: shown.first + start, count: end - start };
  };

  const lines = plot.height / regions.length / HEAT_CELL_HEIGHT;
  const { canvas, paint } = cellGrid(plot, count, regions.length * lines);
  const ramp = scale.ramp();
  const most = largest(regions.map(({ max }) => max));
  regions.forEach(({ mean }, row) => {
    for (let cell = 0; cell < count; cell++) {
      const { exclusive } = cells[row * columns.length + extremeColumn(grid, row, rangeOf(cell))];
      if (exclusive === null) continue;
      paint(cell, (row + 1) * lines - 1, rampColour(ramp, scale.position(Number(exclusive), Number(mean), most)));
    }
  });

  /** @type {Chart} */
  const chart = {
    title: "Regions by location",
    layout: gridLayout(count, regions.length),
    describe: (part) => describeHeatCell(grid, Math.floor(part / count), rangeOf(part % count)),
  };
  if (shown.count > 2 * HEAT_ZOOM_COLUMNS) chart.zoom = (part) => zoom(rangeOf(part % count).first);
  return finishPlot(plot, chart, canvas);
}

/** @returns {Content[]} */
function heatmapView() {
  const grids = heatGrids();
  if (grids.length === 0) return [lack(tables.profile.length > 0 ? `No region has any ${measure}.` : NO_REGIONS)];
  /** @type {(grid: HeatGrid) => {grid: HeatGrid, shown: ColumnRange}} */
  const allOf = (grid) => ({ grid, shown: { first: 0, count: grid.columns.length } });
  const scales = grids[0].columns.length > 1 ? HEAT_SCALES : [...HEAT_SCALES].reverse();
  const view = { ...allOf(grids[0]), scale: scales[0] };

  /** @type {(changes: Partial<typeof view>) => void} */
  const change = (changes) => {
    Object.assign(view, changes);
    chart.redraw();
  };
  /** @type {(column: number) => void} */
  const zoom = (column) => {
    const first = clamped(column - HEAT_ZOOM_COLUMNS / 2, 0, view.grid.columns.length - HEAT_ZOOM_COLUMNS);
    change({ shown: { first, count: HEAT_ZOOM_COLUMNS } });
  };
  const key = element("div");
  const reset = button("Show all locations", () => change(allOf(view.grid)));
  const chart = fitted((width) => {
    const { grid, shown, scale } = view;
    reset.hidden = shown.count === grid.columns.length;
    key.replaceChildren(rampLegend(scale.ramp(), ...scale.ends(exactLargest(grid.regions.map(({ max }) => max)))));
    return drawHeatmap(view, width, zoom);
  });
  const kindButtons = choice(
    grids.map((grid) => ({ title: formatKind(grid.kind), grid })),
    ({ grid }) => change(allOf(grid)),
  );
  const scaleButtons = choice(scales, (scale) => change({ scale }));

  const about = [`Exclusive ${measure} of the costliest regions, beside their shares. Blank means not run.`];
  if (grids.some(({ columns }) => columns.length > 2 * HEAT_ZOOM_COLUMNS)) {
    about.push("A shared cell shows its most extreme location: the farthest from the mean. Click to zoom in.");
  }
  const controls = element("div", "controls", kindButtons, scaleButtons, reset, key);
  return [...descriptionsOn(["balance", "even", "region"]), note(about.join(" ")), controls, chart.holder];
}
