// Groups of locations that behave alike, and what sets each apart.

const MOST_TRAITS = 3;

/** @type {(cluster: Cluster) => HTMLElement} */
function clusterCard({ cluster, locations, members_label: members, representative_label: typical }) {
  const traits = tables["cluster.traits"]
    .filter((trait) => trait.cluster === cluster)
    .slice(0, MOST_TRAITS)
    .map((trait) => [foldedName(trait.region), strong(formatAmount(trait.mean)), formatAmount(trait.others_mean)]);
  const classes = tables["cluster.classes"].filter((row) => row.cluster === cluster && row.share);
  return element(
    "div",
    "card",
    heading(`Cluster ${cluster}: ${counted(locations, "location")}`),
    note(capitalised(locations > 1 ? `${shortened(members, 160)}; most typical is ${typical}` : typical)),
    classSplit(classes),
    traits.length > 0 ? simpleTable(["Set apart by", "Mean here", "Elsewhere"], traits) : "",
  );
}

/** @returns {Content[]} */
function clustersView() {
  const clusters = tables["cluster.clusters"];
  if (!hasPeers) return [lack("Clusters need more than one location.")];
  const split = tables["cluster.kinds"].filter((row) => row.clusters > 1);
  if (split.length === 0) {
    const which = kinds.length > 1 ? "The locations of each kind" : "The locations";
    return [lack(`${which} form one cluster: no group stands apart.`)];
  }
  const shares = split.map(
    ({ kind, explained }) =>
      `${formatShare(explained)} of the variance${kinds.length > 1 ? ` on ${formatKind(kind)} locations` : ""}`,
  );
  const method = `Locations grouped by their exclusive ${measure} in each region, with all waiting as one.`;
  return [
    ...descriptionsOn(["clusters"]),
    note(`${method} The groups explain ${shares.join(", and ")}.`),
    element("div", "cards wide", ...clusters.map(clusterCard)),
  ];
}
