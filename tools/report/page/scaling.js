// The page about several runs: how the whole run and its regions scale, and which POP factor falls.

const MOST_REGION_LINES = 6;

const sizes = tables["scaling.sizes"];

/** The points of the whole run, and those of each region in the order in which they stop scaling. */
const [wholeRun, ...regionCurves] = Array.from({ length: tables.scaling.length / (sizes.length || 1) }, (_, curve) =>
  tables.scaling.slice(curve * sizes.length, (curve + 1) * sizes.length),
);

/** A region with next to no time would only squeeze the others together. */
const plottedCurves = regionCurves
  .filter((curve) => curve.some(({ time }, index) => time >= 0.001 * wholeRun[index].time))
  .slice(0, MOST_REGION_LINES);

/** @type {[factor: ScalingFactor, title: string, level: number][]} Each is the product of those one level below it. */
const FACTOR_TREE = [
  ["global", "global efficiency", 0],
  ["computation", "computation scaling", 1],
  ["parallel", "parallel efficiency", 1],
  ["load_balance", "load balance", 2],
  ["communication", "communication", 2],
  ["serialisation", "serialisation", 3],
  ["transfer", "transfer", 3],
];

const sizeNoun = () => tables["scaling.summary"][0].size.replace(/s$/, "");

/** @type {(speedup: number|null) => string} */
const formatSpeedup = (speedup) => (speedup === null ? "–" : fixed(speedup, 2));

/** @type {(amount: number|null) => string} */
const formatPoint = (amount) => (amount === null ? "–" : formatAmount(amount));

/** @type {(share: number|null) => Content} */
function markedIfPoor(share) {
  const isPoor = share !== null && share < tables["scaling.summary"][0].least_efficiency;
  return element("span", isPoor ? "alert" : "", formatShare(share));
}

/** @type {(values: number[]) => Line} */
const idealLine = (values) => ({ tone: "ideal", name: () => "ideal", values });

/** @type {(title: string, lines: Line[], y: ValueAxis, format: LineChart["format"]) => LineChart} */
const bySize = (title, lines, y, format) => ({
  title,
  counts: sizes.map(({ size }) => size),
  noun: sizeNoun(),
  lines,
  y,
  format,
});

/** @type {(title: string, lines: Line[]) => LineChart} */
function amountChart(title, lines) {
  const unit = axisUnit(largest(positiveValues(lines)));
  const axisTitle = capitalised(measure) + (unit.name && ` (${unit.name})`);
  return bySize(title, lines, logAxis(axisTitle, lines, unit.size), formatPoint);
}

/** @type {(title: string, lines: Line[]) => LineChart} */
function speedupChart(title, lines) {
  const all = [...lines, idealLine(sizes.map((size) => size.ideal_speedup))];
  return bySize(title, all, logAxis("Speed-up", all), formatSpeedup);
}

/** @type {(title: string, lines: Line[]) => LineChart} */
const efficiencyChart = (title, lines) => bySize(title, lines, shareAxis("Efficiency", lines), formatShare);

/** @type {(chart: LineChart) => HTMLElement} */
const chartPanel = (chart) =>
  element("div", "", heading(chart.title), fitted((width) => lineChart(width, chart)).holder);

/** @type {(curve: ScalingPoint[]) => Pick<Line, "values"|"ranges">} */
const timesOf = (curve) => ({ values: curve.map(({ time }) => time), ranges: curve.map(({ min, max }) => [min, max]) });

/** @returns {Content[]} */
function scalingOverviewView() {
  const { rows, omitted } = report.tables["scaling.runs"];
  const title = `${tables["scaling.summary"][0].weak ? "Weak" : "Strong"} scaling of ${counted(rows + omitted, "run")}`;
  document.title = `${title} · CTI report`;
  const last = sizes.length - 1;
  const at = counted(sizes[last].size, sizeNoun());
  /** @type {Figure[]} */
  const figures = [
    [formatAmount(wholeRun[0].time), `on ${counted(sizes[0].size, sizeNoun())}`],
    [formatAmount(wholeRun[last].time), `on ${at}`],
    [formatSpeedup(wholeRun[last].speedup), "speed-up"],
    [formatShare(wholeRun[last].efficiency), "efficiency"],
  ];
  return [element("h1", "", title), aboutInput([]), figureRow(last > 0 ? figures : figures.slice(0, 1))];
}

/** @returns {Content[]} */
function scalingView() {
  const measured = { tone: "line-0", name: () => "measured" };
  const times = [{ ...measured, ...timesOf(wholeRun) }, idealLine(sizes.map((size) => size.ideal_time))];
  const speedups = [{ ...measured, values: wholeRun.map(({ speedup }) => speedup) }];
  const hasRepeats = wholeRun.some(({ runs }) => runs > 1);
  const rows = wholeRun.map((point, index) => [
    formatCount(sizes[index].size),
    formatAmount(point.time),
    formatSpeedup(point.speedup),
    markedIfPoor(point.efficiency),
    ...(hasRepeats ? [formatCount(point.runs), formatShare(point.spread)] : []),
  ]);
  const heads = [`${capitalised(sizeNoun())}s`, capitalised(measure), "Speed-up", "Efficiency"];
  const repeats = hasRepeats ? " Runs of one size are repeats: a point is their mean, and its bar their range." : "";
  return [
    note(`The whole run, against the smallest size. The axes are logarithmic.${repeats}`),
    element(
      "div",
      "halves",
      chartPanel(amountChart(capitalised(measure), times)),
      chartPanel(speedupChart("Speed-up", speedups)),
    ),
    simpleTable(hasRepeats ? [...heads, "Runs", "Spread"] : heads, rows),
  ];
}

/** @returns {Content[]} */
function factorsView() {
  const points = tables["scaling.factors"];
  const known = FACTOR_TREE.filter(([factor]) => points.some((point) => point[factor] !== null));
  if (known.length === 0) {
    return [lack("The factors need each rank's time, and of a trace its messages, which --no-matching leaves out.")];
  }
  const lines = known.map(([factor, title], index) => ({
    tone: `line-${index}`,
    name: () => title,
    values: points.map((point) => point[factor]),
  }));
  const rows = known.map(([factor, title, level]) => [
    element("span", `level-${level}`, title),
    ...points.map((point) => markedIfPoor(point[factor])),
  ]);
  const chart = efficiencyChart("Efficiency factors", lines);
  const isWhole = known.length === FACTOR_TREE.length;
  const lacking = isWhole ? "" : " Serialisation and transfer need traces that show all waits.";
  return [
    note(`${POP_SCOPE}: each factor is the product of those one level below it.${lacking}`),
    fitted((width) => lineChart(width, chart)).holder,
    simpleTable([`${capitalised(sizeNoun())}s`, ...sizes.map(({ size }) => formatCount(size))], rows),
  ];
}

/** @type {(point: ScalingPoint) => string} */
const kindRemark = ({ kind }) => (kind === "cpu" ? "" : ` (${formatKind(kind ?? "")})`);

/** @returns {HTMLElement} */
function regionCharts() {
  /** @type {(valuesOf: (curve: ScalingPoint[]) => Pick<Line, "values"|"ranges">) => Line[]} */
  const linesOf = (valuesOf) =>
    plottedCurves.map((curve, index) => ({
      tone: `line-${index}`,
      name: () => phrase`${regionName(curve[0].region, 40)}${kindRemark(curve[0])}`,
      ...valuesOf(curve),
    }));
  /** @type {(column: "speedup"|"efficiency") => Line[]} */
  const linesFrom = (column) => linesOf((curve) => ({ values: curve.map((point) => point[column]) }));
  const charts = [
    amountChart(capitalised(measure), linesOf(timesOf)),
    speedupChart("Speed-up", linesFrom("speedup")),
    efficiencyChart("Efficiency", linesFrom("efficiency")),
  ];
  let [shown] = charts;
  const { holder, redraw } = fitted((width) => lineChart(width, { ...shown, title: `${shown.title} of regions` }));
  const chooser = choice(charts, (chart) => {
    shown = chart;
    redraw();
  });
  return element("div", "", element("div", "controls", chooser), holder);
}

/** @returns {Content[]} */
function stopsView() {
  if (regionCurves.length === 0) return [lack(NO_REGIONS)];
  const last = sizes.length - 1;
  const rows = regionCurves.map((curve) => [
    foldedName(curve[0].region + kindRemark(curve[0]), swatch(`line-${plottedCurves.indexOf(curve)}`)),
    curve[0].stops_at === null ? "–" : formatCount(curve[0].stops_at),
    formatAmount(curve[0].time),
    formatAmount(curve[last].time),
    formatSpeedup(curve[last].speedup),
    formatShare(curve[last].efficiency),
    formatAmount(curve[last].lost),
  ]);
  const ofOneSize = rows.map(([name, , time]) => [name, time]);
  const [first, final] = [0, last].map((index) => `On ${formatCount(sizes[index].size)}`);
  const least = `${fixed(100 * tables["scaling.summary"][0].least_efficiency, 0)}%`;
  const omitted = report.tables.scaling.omitted / sizes.length;
  return [
    note(
      `Exclusive ${measure}, as the mean per location. A region stops scaling where its efficiency stays under ` +
        `${least}, and what it loses against perfect scaling is noticeable in the run.`,
    ),
    plottedCurves.length > 0 ? regionCharts() : "",
    last > 0
      ? simpleTable(["Region", "Stops at", first, final, "Speed-up", "Efficiency", "Lost"], rows)
      : simpleTable(["Region", first], ofOneSize),
    omitted > 0 ? note(`The report leaves out the ${counted(omitted, "region")} that lose least.`) : "",
  ];
}

/** @returns {Content[]} */
function runsView() {
  const runs = tables["scaling.runs"].map((run, index) => ({ ...run, ...tables.runs[index] }));
  runs.sort((a, b) => a.ranks - b.ranks || a.threads - b.threads);
  const rows = runs.map((run) => {
    const { partial, estimated, sampled } = run;
    const remarks = [run.input_format, partial && "partial", estimated && "estimated", sampled && "sampled"];
    return [
      phrase`${foldedName(run.input)}${note(remarks.filter(Boolean).join(" · "))}`,
      formatCount(run.ranks),
      formatCount(run.threads),
      formatAmount(run.time),
    ];
  });
  const rest = leftOut("scaling.runs", "last run");
  return [simpleTable(["Input", "Ranks", "Threads", capitalised(measure)], rows), rest && note(rest)];
}
