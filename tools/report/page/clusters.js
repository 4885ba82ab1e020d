// Groups of locations that behave alike, and what sets each apart.

/** @type {(cluster: Cluster) => string} */
function formatMembers({ ranges, range_count: count }) {
  const texts = ranges.map(([first, last]) => visibleNames[first] + (first === last ? "" : `–${visibleNames[last]}`));
  return texts.join(", ") + (count > ranges.length ? ", …" : "");
}

/** @type {(cluster: Cluster, index: number) => HTMLElement} */
function clusterCard(cluster, index) {
  const traits = cluster.traits.map(({ name, mean, others }) =>
    element("li", "", phrase`${regionName(name, 40)} ${strong(formatAmount(mean))}, against ${formatAmount(others)}`),
  );
  return element(
    "div",
    "card",
    element("h3", "", `Cluster ${index}: ${counted(cluster.locations, "location")}`),
    note(formatMembers(cluster)),
    classSplit(cluster.classes),
    note(`Typical: ${formatPlace(cluster.representative)}`),
    element("ul", "", ...traits),
  );
}

/** @returns {Content[]} */
function clustersView() {
  const { clusters, explained, locations } = report;
  if (locations.count < 2) return [lack("Clusters need more than one location.")];
  if (clusters.length < 2) return [lack(`All ${counted(locations.count, "location")} form one cluster: no group stands apart.`)];
  return [
    note(`Grouped by exclusive ${measure} in each region, which explains ${formatShare(explained, 1)} of the variance. ` +
      "Each cluster lists its mean in the regions that set it apart, against the mean of all other locations."),
    element("div", "controls", classLegend(report.classes)),
    element("div", "cards", ...clusters.map(clusterCard)),
  ];
}
