// Point-to-point messages as a matrix and by size, other traffic apart, and all of it by call path.

/**
 * @typedef {object} Weight
 * @property {string} title
 * @property {"bytes"|"messages"} column
 * @property {(value: Exact) => string} format
 */

/** @type {Weight[]} */
const WEIGHTS = [
  { title: "Bytes", column: "bytes", format: formatBytes },
  { title: "Messages", column: "messages", format: formatCount },
];

/** @type {(block: number) => string} */
function formatRanks(block) {
  const [{ group, ranks }] = tables["matrix.axis"];
  const [low, high] = [block * group, Math.min((block + 1) * group, ranks) - 1];
  return high > low ? `ranks ${low}–${high}` : `rank ${low}`;
}

/** @type {(width: number, weight: Weight) => HTMLElement} */
function drawMatrix(width, weight) {
  const [{ group, blocks }] = tables["matrix.axis"];
  const room = Math.min(width - AXIS_MARGIN - PLOT_MARGIN, Math.max(320, blocks * 48));
  const size = blocks * 8 <= room ? Math.floor(room / blocks) * blocks : room;
  const ticks = cellTicks(blocks, size / 44, (index) => String(index * group));
  const plot = makePlot(
    { left: AXIS_MARGIN, width: size, height: size },
    { title: "Receiver (rank)", ticks },
    { title: "Sender (rank)", ticks: ticks.map(({ at, label }) => ({ at: 1 - at, label })) },
  );
  plot.root.classList.add("matrix");

  const ramp = sequentialRamp();
  const most = largest(tables.matrix.map((cell) => cell[weight.column])) || 1;
  const { canvas, paint } = cellGrid(plot, blocks, blocks);
  for (const cell of tables.matrix) paint(cell.column, cell.row, rampColour(ramp, Number(cell[weight.column]) / most));

  /** @type {Chart["describe"]} */
  const describe = (part) => {
    const [sender, receiver] = [Math.floor(part / blocks), part % blocks];
    const cell = tables.matrix.find(({ row, column }) => row === sender && column === receiver);
    return [
      `From ${formatRanks(sender)} to ${formatRanks(receiver)}`,
      cell ? phrase`${strong(formatBytes(cell.bytes))} in ${counted(cell.messages, "message")}` : "No messages",
    ];
  };
  return finishPlot(plot, { title: "Senders by receivers", layout: gridLayout(blocks, blocks), describe }, canvas);
}

/** @type {(title: string, pairs: Pair[]) => Content[]} */
function pairsPanel(title, pairs) {
  const rows = pairs.map(({ sender, receiver, messages, bytes }) => [
    `${sender} → ${receiver}`,
    formatCount(messages),
    formatBytes(bytes),
  ]);
  return rows.length > 0 ? [heading(title), simpleTable(["Sender → receiver", "Messages", "Bytes"], rows)] : [];
}

/** @returns {{matrix: HTMLElement, heaviest: HTMLElement}} Both follow one choice of bytes or messages. */
function matrixPanels() {
  let [weight] = WEIGHTS;
  const key = element("div");
  const heaviest = element("div", "heaviest");
  const chart = fitted((width) => {
    const { column, format } = weight;
    key.replaceChildren(rampLegend(sequentialRamp(), "0", format(exactLargest(tables.matrix.map((c) => c[column])))));
    heaviest.replaceChildren(...pairsPanel(`Heaviest pairs, by ${column}`, tables[`matrix.by_${column}`]));
    return drawMatrix(width, weight);
  });
  const weightButtons = choice(WEIGHTS, (chosen) => {
    weight = chosen;
    chart.redraw();
  });
  const controls = element("div", "controls", weightButtons, key);
  return { matrix: element("div", "", heading("Point-to-point matrix"), controls, chart.holder), heaviest };
}

/**
 * Bin 0 is for empty messages, and each later one starts at a power of two.
 * @type {(bin: number) => string}
 */
const sizeBinStart = (bin) => formatBytes(Math.floor(2 ** (bin - 1))).replace(/\.0+(?=\s)/, "");

/** @returns {Content[]} */
function sizesPanel() {
  const sizes = tables["comm.sizes"];
  if (sizes.length === 0) return [];
  const bins = sizes.map(({ low }) => (low > 0 ? Math.round(Math.log2(Number(low))) + 1 : 0));

  // A lone bar gets empty neighbours, to show the scale.
  const padding = largest(bins) - bins[0] < 3 ? 2 : 0;
  const start = Math.max(bins[0] - padding, 0);
  const counts = Array.from({ length: largest(bins) + padding + 1 - start }, (_, at) =>
    Number(sizes[bins.indexOf(start + at)]?.messages ?? 0),
  );
  const chart = fitted((width) => {
    const step = Math.ceil((counts.length * 72) / width);
    const ticks = [...counts, 0].map((_, edge) => ({ at: edge / counts.length, label: sizeBinStart(start + edge) }));
    return barChart({
      width,
      counts,
      x: { title: "Size", ticks: ticks.filter((_, edge) => edge % step === 0) },
      yTitle: "Messages",
      describe: (at) => [
        `From ${sizeBinStart(start + at)} to under ${sizeBinStart(start + at + 1)}`,
        strong(counted(counts[at], "message")),
      ],
    });
  });
  chart.holder.classList.add(toneOf("point-to-point"));
  return [heading("Message sizes"), chart.holder];
}

/** @returns {Content[]} */
function collectivesPanel() {
  const rows = tables["comm.collectives"].map((row) => [
    row.collective,
    formatCount(row.calls),
    formatBytes(row.bytes_sent),
    formatBytes(row.bytes_received),
  ]);
  if (rows.length === 0) return [];
  return [heading("Collectives, summed over ranks"), simpleTable(["Operation", "Calls", "Sent", "Received"], rows)];
}

/** @returns {Content[]} */
function copiesPanel() {
  const rows = tables["comm.copies"].map((row) => [row.direction, formatCount(row.copies), formatBytes(row.bytes)]);
  if (rows.length === 0) return [];
  return [heading("Copies between host and device"), simpleTable(["Direction", "Copies", "Bytes"], rows)];
}

/** @returns {Content[]} */
function callsPanel() {
  const rows = tables["comm-calls"].map((row) => [
    element("div", "", foldedName(row.region), row.callers === null ? "" : note(`from ${row.callers}`)),
    kinds.length > 1 ? `${row.traffic}, ${formatKind(row.kind)}` : row.traffic,
    row.messages === null ? "–" : formatCount(row.messages),
    formatBytes(row.bytes),
    row.time === null ? "–" : formatAmount(row.time),
  ]);
  if (rows.length === 0) return [];
  const rest = leftOut("comm-calls", "lightest row");
  const about = `Summed over locations, with each call path's exclusive ${measure}. ${rest}`;
  const titles = ["Call", "Traffic", "Messages", "Bytes", input.ticks_per_second > 0 ? "Time" : measure];
  return [heading("Calls that send the most"), note(about), simpleTable(titles, rows)];
}

/** @returns {Content[]} */
function communicationView() {
  const [{ pairs }] = tables["comm.summary"];
  const others = [...collectivesPanel(), ...pairsPanel("One-sided traffic", tables["comm.rma"]), ...copiesPanel()];
  const warnings = notesOn(["incomplete"]);
  if (pairs === 0) {
    const absent = isTrace
      ? "No point-to-point message was recorded in what was read."
      : "This profile does not say who sent to whom. TAU records that with TAU_COMM_MATRIX=1.";
    return [...warnings, element("div", "halves", element("div", "", lack(absent), ...others)), ...callsPanel()];
  }
  const [{ group }] = tables["matrix.axis"];
  const about = [
    "Ranks are world ranks. A blank cell had no messages.",
    group > 1 ? `Each cell adds up ${group} senders and ${group} receivers.` : "",
  ];
  const { matrix, heaviest } = matrixPanels();
  const details = element("div", "", ...sizesPanel(), heaviest, ...others);
  const panels = element("div", "halves", matrix, details);
  return [...descriptionsOn(["messages"]), note(about.join(" ")), ...warnings, panels, ...callsPanel()];
}
