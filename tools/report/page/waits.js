// Efficiency, wait states, their causes and the critical path.

/** @type {Record<string, string|undefined>} */
const PATTERN_TITLES = { wait_at_nxn: "wait at N × N", wait_at_omp_barrier: "wait at OpenMP barrier" };

/** @type {(pattern: string) => string} */
const formatPattern = (pattern) => PATTERN_TITLES[pattern] ?? pattern.replace(/_/g, " ");

/**
 * A table of the library's under its title, which says how many rows the report leaves out.
 * @type {(title: string, about: string, table: keyof Tables, heads: string[], rows: Content[][]) => HTMLElement}
 */
function waitsPanel(title, about, table, heads, rows) {
  const { omitted } = report.tables[table];
  const rest = omitted > 0 ? note(`…and ${formatCount(omitted)} more.`) : "";
  return element("div", "", heading(title), note(about), rows.length > 0 ? simpleTable(heads, rows) : "", rest);
}

const POP_SCOPE = "Among ranks and without MPI_Init and MPI_Finalize, by the POP model";

/** @returns {Content[]} */
function efficiencyPanel() {
  const [factors] = tables.efficiency;
  if (!factors || factors.ranks < 2 || factors.parallel === null) return [];
  /** @type {[share: number|null, label: string][]} */
  const shares = [
    [factors.parallel, "parallel efficiency"],
    [factors.load_balance, "load balance"],
    [factors.communication, "communication"],
    [factors.serialisation, "serialisation"],
    [factors.transfer, "transfer"],
  ];
  const parts = factors.transfer === null ? "" : ", and communication = serialisation × transfer";
  return [
    note(`${POP_SCOPE}: parallel efficiency = load balance × communication${parts}.`),
    figureRow(shares.filter(([share]) => share !== null).map(([share, label]) => [formatShare(share), label])),
  ];
}

/** @type {(region: string, detail: Content) => Content} */
const regionWith = (region, detail) => phrase`${foldedName(region)}${note(detail)}`;

/** @returns {HTMLElement} */
function waitStatesPanel() {
  const [{ time, share }] = tables["waits.summary"];
  const rows = tables.waits.map((row) => [
    regionWith(row.region, phrase`${swatch(row.pattern)}${formatPattern(row.pattern)}`),
    formatTime(row.time),
    formatShare(row.share),
    element("span", "wraps", row.late_label ?? "–"),
  ]);
  const about =
    time > 0
      ? `${formatTime(time)} is waiting: ${formatShare(share)} of all CPU locations' time.`
      : "The trace shows no waiting in MPI or at OpenMP barriers.";
  return waitsPanel("Wait states", about, "waits", ["Waits in", "Time", "Share", "Most for"], rows);
}

/** @type {(row: RegionTime & {location_label: string|null}) => Content[]} */
const placeRow = ({ region, location_label: label, time, share }) => [
  regionWith(region, label ? `on ${label}` : ""),
  formatTime(time),
  shareBar(share),
];

/** @returns {Content} */
function causesPanel() {
  if (tables.causes.length === 0) return "";
  const about = "The extra work that made others wait, followed back along chains of waiting.";
  const heads = ["Delay in", "Waiting caused", "Share of waiting"];
  return waitsPanel("Causes", about, "causes", heads, tables.causes.map(placeRow));
}

/** @returns {Content[]} */
function pathPanels() {
  if (tables.path.length === 0 || !hasCpuPeers) return [];
  const [{ span }] = tables["path.summary"];
  const regions = tables["path.regions"].map(({ region, time, share, imbalance }) => [
    foldedName(region),
    formatTime(time),
    shareBar(share),
    formatTime(imbalance),
  ]);
  return [
    waitsPanel(
      "Critical path, by region",
      `The chain of work, ${formatTime(span)} long, that decides when the run ends.`,
      "path.regions",
      ["Region", "Time", "Share", "Gain if balanced"],
      regions,
    ),
    waitsPanel(
      "Critical path, by location",
      "Its largest parts, and where each ran.",
      "path",
      ["Region", "Time", "Share"],
      tables.path.map(placeRow),
    ),
  ];
}

/** @returns {Content[]} */
function waitsView() {
  if (tables["waits.summary"].length === 0) {
    const absent = lack(
      isTrace
        ? "Waits were not sought: the report was made with --no-matching, or memory was too short."
        : "A profile holds no events. Record a trace to see who waits for whom.",
    );
    return [...descriptionsOn(["waiting"]), ...efficiencyPanel(), absent];
  }
  return [
    ...descriptionsOn(["waiting"]),
    ...efficiencyPanel(),
    ...notesOn(["coverage", "matching", "selection"]),
    element("div", "halves", waitStatesPanel(), causesPanel()),
    element("div", "halves", ...pathPanels()),
  ];
}
