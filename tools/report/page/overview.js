// The title, and the run in a few figures.

/** @returns {string} */
function describeLocations() {
  const kinds = Object.entries(report.input.kinds).map(([kind, count]) => `${formatCount(count)} ${formatKind(kind)}`);
  if (kinds.length > 1) return `locations: ${kinds.join(", ")}`;
  return report.locations.count === 1 ? "location" : "locations";
}

/** @returns {Content[]} */
function overviewView() {
  const { input, timeline, communication } = report;
  const path = visibleNames[input.path];
  const title = path.match(/([^/]+)\/*(?:traces\.otf2)?$/)?.[1] ?? path;
  document.title = `${title} · CTI report`;

  const figures = [
    [formatCount(report.locations.count), describeLocations()],
    [formatAmount(grandTotal), `${isTime ? "" : `${measure} `}summed over locations`],
    [formatCount(report.region_count), report.region_count === 1 ? "region" : "regions"],
    [formatCount(report.calls), report.calls === 1 ? "call" : "calls"],
  ];
  if (timeline) {
    const duration = timeline.edges[timeline.edges.length - 1] - timeline.edges[0];
    figures.unshift([formatAmount(duration, input.clock), "elapsed"]);
  }
  if (communication.messages > 0) figures.push([formatBytes(communication.bytes), "in messages"]);

  const metric = visibleNames[input.metric];
  const about = [
    path !== title && path,
    visibleNames[input.summary],
    visibleNames[input.producer],
    metric.toLowerCase() !== "time" && `metric ${metric}`,
    ...input.selection,
  ];
  return [
    element("h1", "", title),
    note(about.filter(Boolean).join(" · ")),
    element("div", "figures", ...figures.map(([value, label]) => element("div", "", strong(value), note(label)))),
  ];
}
