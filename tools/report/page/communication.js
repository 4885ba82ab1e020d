// Point-to-point messages as a matrix and by size, and collectives apart.

/** @typedef {{title: string, of: (pair: Pair) => number, format: (value: number) => string}} Traffic */

/** @type {Traffic[]} */
const TRAFFIC = [
  { title: "Bytes", of: (pair) => pair[3], format: formatBytes },
  { title: "Messages", of: (pair) => pair[2], format: formatCount },
];

/** @type {(cell: number) => string} */
function formatRanks(cell) {
  const { group, ranks } = report.communication;
  return group > 1 ? `ranks ${cell * group}–${Math.min((cell + 1) * group, ranks) - 1}` : `rank ${cell}`;
}

/** @type {(width: number, traffic: Traffic) => HTMLElement} */
function drawMatrix(width, traffic) {
  const { ranks, group, cells } = report.communication;
  const side = Math.ceil(ranks / group);
  const room = Math.min(width - AXIS_MARGIN - PLOT_MARGIN, Math.max(320, side * 48));
  const size = side * 8 <= room ? Math.floor(room / side) * side : room;
  const ticks = cellTicks(side, size / 44, (index) => String(index * group));
  const plot = makePlot(
    { left: AXIS_MARGIN, width: size, height: size },
    { title: "Receiver (rank)", ticks },
    { title: "Sender (rank)", ticks: ticks.map(({ at, label }) => ({ at: 1 - at, label })) },
  );
  plot.root.classList.add("matrix");

  const most = largest(cells.map(traffic.of)) || 1;
  const { canvas, paint } = cellGrid(plot, side, side);
  for (const cell of cells) paint(cell[1], cell[0], rampColour(SEQUENTIAL, traffic.of(cell) / most));
  withTooltip(canvas, (x, y) => {
    const [sender, receiver] = [Math.floor(y * side), Math.floor(x * side)];
    const cell = cells.find((each) => each[0] === sender && each[1] === receiver);
    const amount = cell ? phrase`${strong(formatBytes(cell[3]))} in ${counted(cell[2], "message")}` : "No messages";
    return [`From ${formatRanks(sender)} to ${formatRanks(receiver)}`, amount];
  });
  return plot.root;
}

/** @returns {HTMLElement} */
function matrixPanel() {
  let traffic = TRAFFIC[0];
  const legend = element("div");
  const chart = fitted((width) => {
    legend.replaceChildren(
      rampLegend(SEQUENTIAL, "0", traffic.format(largest(report.communication.cells.map(traffic.of)))),
    );
    return drawMatrix(width, traffic);
  });
  const trafficChoice = choice(TRAFFIC, (chosen) => {
    traffic = chosen;
    chart.redraw();
  });
  return element(
    "div",
    "",
    element("h3", "", "Point-to-point matrix"),
    element("div", "controls", trafficChoice, legend),
    chart.holder,
  );
}

/** @type {(bin: number) => string} */
const sizeBinStart = (bin) => formatBytes(Math.floor(2 ** (bin - 1))).replace(/\.0+(?=\s)/, "");

/** @returns {Content[]} */
function sizesPanel() {
  const { sizes, first_size: firstUsed } = report.communication;
  if (sizes.length === 0) return [];

  // A lone bar gets empty neighbours, to show the scale.
  const padding = sizes.length < 4 ? 2 : 0;
  const first = Math.max(firstUsed - padding, 0);
  const counts = [...Array(firstUsed - first).fill(0), ...sizes, ...Array(padding).fill(0)];
  const chart = fitted((width) => {
    const step = Math.ceil((counts.length * 72) / width);
    const ticks = [...counts, 0].map((_, edge) => ({ at: edge / counts.length, label: sizeBinStart(first + edge) }));
    return barChart({
      width,
      counts,
      x: { title: "Size", ticks: ticks.filter((_, edge) => edge % step === 0) },
      yTitle: "Messages",
      describe: (at) => [
        `From ${sizeBinStart(first + at)} to under ${sizeBinStart(first + at + 1)}`,
        strong(counted(counts[at], "message")),
      ],
    });
  });
  chart.holder.className = "class-1";
  return [element("h3", "", "Message sizes"), chart.holder];
}

/** @returns {Content[]} */
function heaviestPanel() {
  const rows = report.communication.heaviest.map(([sender, receiver, messages, bytes]) => [
    `${sender} → ${receiver}`,
    formatCount(messages),
    formatBytes(bytes),
  ]);
  return [element("h3", "", "Heaviest pairs"), simpleTable(["Sender → receiver", "Messages", "Bytes"], rows)];
}

/** @returns {Content[]} */
function collectivesPanel() {
  const rows = report.communication.collectives.map(({ name, calls, sent, received }) => [
    name,
    formatCount(calls),
    formatBytes(sent),
    formatBytes(received),
  ]);
  if (rows.length === 0) return [];
  return [
    element("h3", "", "Collectives, summed over ranks"),
    simpleTable(["Operation", "Calls", "Sent", "Received"], rows),
  ];
}

/** @returns {Content[]} */
function communicationView() {
  const { messages, group } = report.communication;
  if (messages === 0) {
    const absent = isTrace
      ? "No point-to-point message was recorded in what was read."
      : "This profile does not say who sent to whom. TAU records that with TAU_COMM_MATRIX=1.";
    return [element("div", "halves", element("div", "", lack(absent), ...collectivesPanel()))];
  }
  const cell = group > 1 ? ` Each cell adds up ${group} senders and ${group} receivers.` : "";
  const details = element("div", "", ...sizesPanel(), ...heaviestPanel(), ...collectivesPanel());
  return [
    note(`Ranks are world ranks. A blank cell had no messages.${cell}`),
    element("div", "halves", matrixPanel(), details),
  ];
}
