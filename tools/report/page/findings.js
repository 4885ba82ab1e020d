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
  const next = others.map(
    (region) => phrase`${regionName(region.name, 50)} (${formatShare(region.exclusive, grandTotal)})`,
  );
  const rest = next.length > 0 ? phrase` Next ${next.length > 1 ? "come" : "comes"} ${listed(next)}.` : "";
  return [phrase`${regionName(first.name, 60)} takes ${share} of all ${measure}, not counting what it calls.${rest}`];
}

/**
 * A short run can be mostly start-up, such as MPI_Init, which then hides all else.
 * @returns {Content[]}
 */
function startUpHint() {
  if (!report.timeline) return [];
  const { edges, classes } = report.timeline;
  const other = classes[classes.length - 1];
  const work = other.findIndex((amount, interval) => amount < 0.9 * sum(classes.map((values) => values[interval])));
  if (work < 0 || edges[work] - edges[0] < 0.5 * (edges[edges.length - 1] - edges[0])) return [];
  const option = element("code", "", `--from ${Number((edges[work] / report.input.clock).toPrecision(4))}s`);
  return [phrase`Most of the run is start-up. To look past it, make the report again with ${option}.`];
}

/** @type {(balance: Balance) => string} */
const kindPrefix = ({ kind }) => (Object.keys(report.input.kinds).length > 1 ? `${formatKind(kind)} ` : "");

/** @type {(balance: Balance) => boolean} */
const isUneven = ({ busiest, mean }) => busiest[0].amount - mean >= NOTABLE_LOSS * report.longest;

/** @type {(balance: Balance) => Content} */
function describeBalance(balance) {
  const { mean, overloaded } = balance;
  const [first, ...others] = balance.busiest;
  const loss = first.amount - mean;
  const saving = strong(`${formatAmount(loss)} (${formatShare(loss, report.longest)}${isTime ? " of the run" : ""})`);
  const amounts = `${formatAmount(first.amount)}, against a mean of ${formatAmount(mean)}`;
  const named = others.slice(0, Math.max(overloaded - 1, 0)).map(({ place }) => formatPlace(place));
  const unnamed = overloaded - 1 - named.length;
  const also = unnamed > 0 ? [...named, `${formatCount(unnamed)} more`] : named;
  const rest = also.length > 0 ? phrase` Also more than 10% above it: ${listed(also)}.` : "";
  return phrase`Up to ${saving} is lost to uneven ${kindPrefix(balance)}computation:
    ${strong(formatPlace(first.place))} computes for ${amounts}.${rest}`;
}

/** @returns {Content[]} */
function imbalanceFinding() {
  if (report.locations.count < 2) return ["There is one location, so nothing can be out of balance."];
  const parts = report.balance.filter(isUneven).map(describeBalance);
  const even = report.balance.filter((balance) => !isUneven(balance));
  const where = even.map((balance) => `the ${counted(balance.locations, `${kindPrefix(balance)}location`)}`);
  if (even.length > 0) parts.push(phrase`Less than 1% of the run is lost to uneven computation on ${listed(where)}.`);

  // Uneven waiting is the effect of imbalance, so a region that computes is named first.
  const uneven = report.regions.filter((region) => region.max - region.mean > NOTABLE_LOSS * report.longest);
  uneven.sort((a, b) => b.max - b.mean - (a.max - a.mean));
  const worst = uneven.find((region) => region.class === 0) ?? uneven[0];
  if (worst) {
    const which = worst === uneven[0] ? "region" : "computation";
    parts.push(phrase`The most uneven ${which} is ${regionName(worst.name, 50)}: ${formatAmount(worst.max)} on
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
  if (most === heaviest[1][3]) return [`${total} No pair carried more than ${formatBytes(most)}.`];
  return [`${total} The most went from rank ${sender} to rank ${receiver}: ${formatBytes(most)}.`];
}

/** @returns {Content[]} */
function clusterFinding() {
  const { clusters, locations } = report;
  if (locations.count < 2 || grandTotal === 0) return [];
  if (clusters.length < 2) return [`The ${counted(locations.count, "location")} do not fall into distinct groups.`];
  const sizes = clusters.map((cluster) => cluster.locations).sort((a, b) => b - a);

  /** @type {(cluster: Cluster) => number} */
  const distance = ({ traits }) => largest(traits.map(({ mean, others }) => Math.abs(mean - others)));
  const [odd] = clusters.toSorted((a, b) => a.locations - b.locations || distance(b) - distance(a));
  const [trait] = odd.traits;
  const who = shortened(formatMembers(odd), 60);
  const reason = trait
    ? phrase` ${who} ${odd.locations > 1 ? "stand" : "stands"} out by ${trait.mean > trait.others ? "more" : "less"}
        ${measure} in ${regionName(trait.name, 50)}.`
    : "";
  return [
    phrase`The locations fall into ${strong(`${clusters.length} groups`)}, of ${listed(sizes.map(formatCount))}.${reason}`,
  ];
}

/** @returns {Content[]} */
function findingsView() {
  const { repairs } = report.input;
  const split = grandTotal > 0 ? [classSplit(report.classes), classLegend(report.classes, true)] : [];
  return [
    ...finding("Partial result", "", damageFinding()),
    ...finding("Costliest regions", "profile", [...costFinding(), ...startUpHint()]),
    ...finding("Imbalance", "heatmap", imbalanceFinding()),
    ...finding("By class", "timeline", split),
    ...finding("Messages", "communication", messageFinding()),
    ...finding("Clusters", "clusters", clusterFinding()),
    ...finding("Repairs", "", repairs ? [`The input was repaired as it was read. ${capitalised(repairs)}.`] : []),
  ];
}
