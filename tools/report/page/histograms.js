// How each costly region's amount is spread over the locations that ran it.

/** @type {(histogram: Histogram, width: number) => HTMLElement} */
function drawHistogram({ low, high, counts }, width) {
  const unit = amountUnit(high);
  /** @type {(index: number) => string} */
  const edge = (index) =>
    plainNumbers.format(Number(((low + ((high - low) * index) / counts.length) / unit.size).toPrecision(5)));
  return barChart({
    width,
    counts,
    x: {
      title: `Exclusive ${measure}${unit.name && ` (${unit.name})`}`,
      ticks: roundTicks(low / unit.size, high / unit.size, width / 52),
    },
    yTitle: "Locations",
    describe: (index) => [
      `${edge(index)} to ${edge(index + 1)} ${unit.name}`,
      strong(counted(counts[index], "location")),
    ],
  });
}

/** @type {(histogram: Histogram) => HTMLElement} */
function histogramCard(histogram) {
  const { name, low, high, counts } = histogram;
  return element(
    "div",
    `card class-${histogram.class}`,
    element("h3", "clip", regionName(name, 200)),
    note(`${formatAmount(low)} to ${formatAmount(high)}, on ${counted(sum(counts), "location")}`),
    fitted((width) => drawHistogram(histogram, width)).holder,
  );
}

/** @returns {Content[]} */
function histogramsView() {
  if (report.locations.count < 2) return [lack("A histogram needs more than one location.")];
  if (report.histograms.length === 0)
    return [lack("No region differs by more than 2% between the locations that run it.")];
  return [
    note(`Exclusive ${measure} over the locations, for the costliest regions that vary by more than 2%.`),
    element("div", "cards", ...report.histograms.map(histogramCard)),
  ];
}
