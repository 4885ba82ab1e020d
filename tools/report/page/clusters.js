// Groups of locations that behave alike, and what sets each apart.

/** @type {(cluster: Cluster) => string} */
function formatMembers({ locations, ranges, range_count: count }) {
  const texts = ranges.map(([first, last]) => visibleNames[first] + (first === last ? "" : `–${visibleNames[last]}`));
  return `${locations > 1 ? "Locations" : "Location"} ${texts.join(", ")}${count > ranges.length ? ", …" : ""}`;
}

/** @type {(cluster: Cluster, index: number) => HTMLElement} */
function clusterCard(cluster, index) {
  const typical = formatPlace(cluster.representative);
  const traits = cluster.traits.map(({ name, mean, others }) => [
    regionName(name, 200),
    strong(formatAmount(mean)),
    formatAmount(others),
  ]);
  return element(
    "div",
    "card",
    element("h3", "", `Cluster ${index}: ${counted(cluster.locations, "location")}`),
    note(cluster.locations > 1 ? `${formatMembers(cluster)}; most typical is ${typical}` : capitalised(typical)),
    sum(cluster.classes) > 0 ? classSplit(cluster.classes) : note(`No ${measure} in any region`),
    simpleTable(["Set apart by", "Mean here", "Elsewhere"], traits),
  );
}

/** @returns {Content[]} */
function clustersView() {
  const { clusters, explained, locations } = report;
  if (locations.count < 2) return [lack("Clusters need more than one location.")];
  if (clusters.length < 2)
    return [lack(`All ${counted(locations.count, "location")} form one cluster: no group stands apart.`)];
  const explains = `The groups explain ${formatShare(explained, 1)} of the variance.`;
  return [
    note(`Locations grouped by their exclusive ${measure} in each region. ${explains}`),
    element("div", "controls", classLegend(report.classes)),
    element("div", "cards wide", ...clusters.map(clusterCard)),
  ];
}
