// The title, and the run in a few figures.

/** @returns {Content[]} */
function overviewView() {
  const { input, timeline, communication } = report;
  const path = visibleNames[input.path];
  document.title = `${path} · CTI report`;

  const figures = [
    [formatCount(report.locations.count), report.locations.count === 1 ? "location" : "locations"],
    [formatAmount(grandTotal), `${measure}, summed over locations`],
    [formatCount(report.region_count), report.region_count === 1 ? "region" : "regions"],
    [formatCount(report.calls), report.calls === 1 ? "call" : "calls"],
  ];
  if (timeline) {
    const duration = timeline.edges[timeline.edges.length - 1] - timeline.edges[0];
    figures.unshift([formatAmount(duration, input.clock), "first call to last"]);
  }
  if (communication.messages > 0) figures.push([formatBytes(communication.bytes), "in messages"]);

  const about = [visibleNames[input.summary], visibleNames[input.producer], `metric ${visibleNames[input.metric]}`];
  return [
    element("h1", "", path),
    note([capitalised(about[0]), ...about.slice(1), ...input.selection].filter(Boolean).join("  ·  ")),
    element("div", "figures", ...figures.map(([value, label]) => element("div", "", strong(value), note(label)))),
  ];
}
