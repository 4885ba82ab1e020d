// How each costly region's amount is spread over the locations that ran it.

/** @type {(bins: Bin[], width: number) => HTMLElement} */
function drawHistogram(bins, width) {
  const [low, high] = [bins[0].low, bins[bins.length - 1].high].map(Number);
  const unit = axisUnit(high);
  return barChart({
    width,
    counts: bins.map(({ count }) => count),
    x: {
      title: `Exclusive ${measure}${unit.name && ` (${unit.name})`}`,
      ticks: fittingTicks(low / unit.size, high / unit.size, width),
    },
    yTitle: "Locations",
    describe: (at) => [
      `${formatAmount(bins[at].low)} to ${formatAmount(bins[at].high)}`,
      strong(counted(bins[at].count, "location")),
    ],
  });
}

/** @type {(histogram: Histogram, index: number) => HTMLElement} */
function histogramCard({ region, class: timeClass, kind, locations, bins, min, max }, index) {
  const where = counted(locations, kinds.length > 1 ? `${formatKind(kind)} location` : "location");
  return element(
    "div",
    `card ${toneOf(timeClass)}`,
    element("h3", "", foldedName(region)),
    note(`${formatAmount(min)} to ${formatAmount(max)}, on ${where}`),
    fitted((width) => drawHistogram(tables.hist.slice(index * bins, (index + 1) * bins), width)).holder,
  );
}

/** @returns {Content[]} */
function histogramsView() {
  const histograms = tables["hist.regions"];
  if (!hasPeers) return [lack("A histogram needs more than one location.")];
  if (tables.profile.length === 0) return [lack(NO_REGIONS)];
  if (histograms.length === 0) return [lack("No region differs by more than 2% between the locations that run it.")];
  return [
    note(`Exclusive ${measure} over the locations, for the costliest regions that vary by more than 2%.`),
    element("div", "cards", ...histograms.map(histogramCard)),
  ];
}
