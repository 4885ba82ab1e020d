// Groups of locations that behave alike, and what sets each apart.

const MOST_TRAITS = 3;

/** @type {(cluster: Cluster) => HTMLElement} */
function clusterCard({ cluster, locations, members_label: members, representative_label: typical }) {
  const traits = tables["cluster.traits"]
    .filter((trait) => trait.cluster === cluster)
    .slice(0, MOST_TRAITS)
    .map((trait) => [foldedName(trait.region), strong(formatAmount(trait.mean)), formatAmount(trait.others_mean)]);
  const classes = tables["cluster.classes"].filter((row) => row.cluster === cluster && row.share);
  const splits = [...new Set(classes.map(({ kind }) => kind))].flatMap((kind) => [
    kinds.length > 1 ? note(`${capitalised(measureOn(kind))}:`) : "",
    classSplit(classes.filter((row) => row.kind === kind)),
  ]);
  return element(
    "div",
    "card",
    heading(`Cluster ${cluster}: ${counted(locations, "location")}`),
    note(capitalised(locations > 1 ? `${shortened(members, 160)}; most typical is ${typical}` : typical)),
    ...splits,
    traits.length > 0 ? simpleTable(["Set apart by", "Mean here", "Elsewhere"], traits) : "",
  );
}

/** @returns {Content[]} */
function clustersView() {
  const clusters = tables["cluster.clusters"];
  if (!hasPeers) return [lack("Clusters need more than one location.")];
  if (clusters.length < 2) return [lack("The locations form one cluster: no group stands apart.")];
  const explains = `The groups explain ${formatShare(tables["cluster.summary"][0].explained)} of the variance.`;
  return [
    ...descriptionsOn(["clusters"]),
    note(`Locations grouped by their exclusive ${measure} in each region. ${explains}`),
    element("div", "cards wide", ...clusters.map(clusterCard)),
  ];
}
