// What the numbers say, in plain words.

/** Below this share of the run, a difference between locations is not worth a reader's time. */
const NOTABLE_LOSS = 0.01;

/** @type {(title: string, section: string, parts: Content[]) => HTMLElement[]} */
function finding(title, section, parts) {
  if (parts.length === 0) return [];
  const link = element("a", "", title);
  if (section) link.href = `#${section}`;
  const body = element("div", "", ...parts.map((part) => element("div", "", part)));
  return [element("div", section ? "finding" : "finding warning", link, body)];
}

/** @returns {Content[]} */
function damageFinding() {
  const { damage, damaged_files: count } = report.input;
  if (count === 0) return [];
  const rest = count > damage.length ? [`…and ${formatCount(count - damage.length)} more.`] : [];
  const lead = `${counted(count, "file")} could not be read in full, so every number here covers only the rest.`;
  return [lead, ...damage.map((name) => visibleNames[name]), ...rest];
}

/** @returns {Content[]} */
function costFinding() {
  if (grandTotal === 0) return [`No ${measure} was recorded in any region.`];
  const [first, ...others] = report.regions.slice(0, 3).filter((region) => region.exclusive > 0);
  const share = strong(formatShare(first.exclusive, grandTotal));
  const next = others.map((region) => phrase`${regionName(region.name, 50)} (${formatShare(region.exclusive, grandTotal)})`);
  const rest = next.length > 0 ? phrase` Next ${next.length > 1 ? "come" : "comes"} ${listed(next)}.` : "";
  return [phrase`${regionName(first.name, 70)} takes ${share} of all ${measure}, not counting what it calls.${rest}`];
}

/** @type {(balance: Balance) => Content} */
function describeBalance({ kind, locations, mean, longest, overloaded, busiest }) {
  const [first, ...others] = busiest;
  const loss = first.amount - mean;
  const who = report.balance.length > 1 || kind !== "cpu" ? `${kind.toUpperCase()} location` : "location";
  if (loss < NOTABLE_LOSS * longest) {
    return `Computation is even over the ${counted(locations, who)}: balancing it would save less than 1%.`;
  }
  const saving = strong(`${formatAmount(loss)} (${formatShare(loss, longest)}${isTime ? " of the run" : ""})`);
  const amounts = `${formatAmount(first.amount)}, against a mean of ${formatAmount(mean)}`;
  const named = others.slice(0, Math.max(overloaded - 1, 0)).map(({ place }) => formatPlace(place));
  const unnamed = overloaded - 1 - named.length;
  const also = unnamed > 0 ? [...named, `${formatCount(unnamed)} more`] : named;
  const rest = also.length > 0 ? phrase` Also over 10% above the mean: ${listed(also)}.` : "";
  return phrase`Up to ${saving} is lost to uneven computation. The busiest ${who} is ${strong(formatPlace(first.place))},
    with ${amounts}.${rest}`;
}

/** @returns {Content[]} */
function imbalanceFinding() {
  if (report.locations.count < 2) return ["There is one location, so nothing can be out of balance."];
  const parts = report.balance.map(describeBalance);
  const longest = largest(report.balance.map((balance) => balance.longest)) || grandTotal / report.locations.count;

  // Uneven waiting is the effect of imbalance, so a region that computes is named first.
  const uneven = report.regions.filter((region) => region.max - region.mean > NOTABLE_LOSS * longest);
  uneven.sort((a, b) => b.max - b.mean - (a.max - a.mean));
  const worst = uneven.find((region) => region.class === 0) ?? uneven[0];
  if (worst) {
    const which = worst === uneven[0] ? "region" : "computation";
    parts.push(phrase`The most uneven ${which} is ${regionName(worst.name, 50)}: ${formatAmount(worst.max)} on location
      ${formatPlace(worst.slowest)}, ${(worst.max / worst.mean).toFixed(2)}× its mean.`);
  }
  return parts.length > 0 ? parts : ["No region differs much between the locations that run it."];
}

/** @returns {Content[]} */
function messageFinding() {
  const { messages, bytes, pairs, heaviest } = report.communication;
  if (messages === 0) return [];
  const total = `${counted(messages, "message")} carried ${formatBytes(bytes)} between ${counted(pairs, "pair")} of ranks.`;
  const [sender, receiver, , most] = heaviest[0];
  if (pairs === 1) return [total];
  if (most * pairs <= bytes * 1.01) return [`${total} Every pair carried about the same.`];
  return [`${total} The most went from rank ${sender} to rank ${receiver}: ${formatBytes(most)}.`];
}

/** @returns {Content[]} */
function clusterFinding() {
  const { clusters, locations } = report;
  if (locations.count < 2 || grandTotal === 0) return [];
  if (clusters.length < 2) return [`The ${counted(locations.count, "location")} do not fall into distinct groups.`];
  const smallest = clusters.reduce((least, cluster) => (cluster.locations < least.locations ? cluster : least));
  const sizes = listed(clusters.map((cluster) => formatCount(cluster.locations)));
  const [trait] = smallest.traits;
  const who = `${smallest.locations > 1 ? "Locations" : "Location"} ${shortened(formatMembers(smallest), 50)}`;
  const reason = trait
    ? phrase` ${who} ${smallest.locations > 1 ? "stand" : "stands"} out by ${trait.mean > trait.others ? "more" : "less"}
        ${measure} in ${regionName(trait.name, 50)}.`
    : "";
  return [phrase`The locations fall into ${strong(`${clusters.length} groups`)}, of ${sizes}.${reason}`];
}

/** @returns {Content[]} */
function findingsView() {
  const { repairs } = report.input;
  const split = grandTotal > 0 ? [classSplit(report.classes), classLegend(report.classes, true)] : [];
  return [
    ...finding("Partial result", "", damageFinding()),
    ...finding("Costliest regions", "profile", costFinding()),
    ...finding("Imbalance", "heatmap", imbalanceFinding()),
    ...finding("By class", "timeline", split),
    ...finding("Messages", "communication", messageFinding()),
    ...finding("Clusters", "clusters", clusterFinding()),
    ...finding("Repairs", "", repairs ? [`The input was repaired as it was read. ${capitalised(repairs)}.`] : []),
  ];
}
