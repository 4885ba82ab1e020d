// What the locations were doing at each moment, as stacked areas.

/** @type {(timeline: Timeline, interval: number) => Content[]} */
function describeInterval({ edges, classes }, interval) {
  const lines = classes.flatMap((values, index) =>
    values[interval] > 0
      ? [phrase`${swatch(index)}${strong(threeDigits.format(values[interval]))} in ${CLASS_NAMES[index]}`]
      : [],
  );
  return [
    `Locations at ${formatAmount(edges[interval], report.input.clock)}`,
    ...(lines.length > 0 ? lines : ["None is in a region"]),
  ];
}

/** @type {(timeline: Timeline, width: number) => HTMLElement} */
function drawTimeline(timeline, width) {
  const { edges, classes } = timeline;
  const end = edges[edges.length - 1];
  const start = edges[0] > 0 && edges[0] < 0.05 * end ? 0 : edges[0];
  /** @type {(count: number) => number[]} */
  const stacked = (count) =>
    classes[0].map((_, interval) => sum(classes.slice(0, count).map((values) => values[interval])));
  const most = Math.min(Math.ceil(largest(stacked(classes.length)) - 1e-3), report.locations.count) || 1;
  const unit = amountUnit(end, report.input.clock);
  const plot = makePlot(
    { left: AXIS_MARGIN, width: width - AXIS_MARGIN - PLOT_MARGIN, height: 220 },
    {
      title: `Time since the start of the trace (${unit.name})`,
      ticks: roundTicks(start / unit.size, end / unit.size, width / 90),
    },
    { title: "Locations", ticks: roundTicks(0, most, 7, 1) },
  );

  const xs = edges.map((edge) => plot.left + ((edge - start) / (end - start)) * plot.width);
  const floor = plot.top + plot.height;
  for (let index = classes.length - 1; index >= 0; index--) {
    if (largest(classes[index]) === 0) continue;
    const steps = stacked(index + 1).map(
      (value, at) => `V${floor - Math.min(value / most, 1) * plot.height}H${xs[at + 1]}`,
    );
    const outline = `M${xs[0]} ${floor}${steps.join("")}V${floor}Z`;
    plot.svg.append(shape("path", { class: `mark class-${index}`, d: outline, "shape-rendering": "crispEdges" }));
  }
  withTooltip(coverPlot(plot, element("div")), (x) =>
    describeInterval(
      timeline,
      Math.max(
        0,
        edges.slice(0, -1).findLastIndex((edge) => edge <= start + x * (end - start)),
      ),
    ),
  );
  return plot.root;
}

/** @returns {Content[]} */
function timelineView() {
  const { timeline } = report;
  if (!isTrace)
    return [lack("A profile holds totals but no times of events. Record a trace to see the run over time.")];
  if (!timeline) return [lack("No time passes inside a region in what was read.")];
  return [
    note("How many locations are in each class of region. The rest are outside any region."),
    element("div", "controls", classLegend(timeline.classes.map(largest))),
    fitted((width) => drawTimeline(timeline, width)).holder,
  ];
}
