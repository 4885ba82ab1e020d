// The library's findings and warnings, which it gives as whole sentences.

const MOST_FINDINGS = 5;

/** @type {Record<string, [title: string, section: string]|undefined>} */
const FINDING_TOPICS = {
  waits: ["Waiting", "waits"],
  waiting: ["Waiting", "waits"],
  late: ["Late start", "timeline"],
  serial: ["Serial", "profile"],
  device: ["Device", "timeline"],
  balance: ["Imbalance", "heatmap"],
  scaling: ["Whole run", "scaling"],
  stop: ["Region", "stops"],
};

/** @type {Record<string, string|undefined>} */
const NOTE_TITLES = {
  damage: "Partial result",
  repairs: "Repairs",
  estimate: "Estimates",
  sampled: "Sampled",
  incomplete: "Incomplete",
  clocks: "Clocks",
  matching: "Unmatched",
  selection: "Selection",
  phase: "Phase",
  coverage: "Not recorded",
  repeats: "Repeats",
  outside: "Outside regions",
};

/** These change how every number should be read, so they stand before the findings. */
const GRAVE_TOPICS = ["damage", "estimate", "sampled"];

/** @type {(notes: Notes) => HTMLElement} */
function notesBox({ topic, texts, count }) {
  const lines =
    topic === "damage"
      ? ["The input could not be read whole, so every number here covers only the rest.", ...texts.map(visible)]
      : texts.map((text) => asSentence(visible(text)));
  if (count > texts.length) lines.push(`…and ${formatCount(count - texts.length)} more.`);
  const body = element("div", "", ...lines.map((line) => element("div", "", line)));
  const look = GRAVE_TOPICS.includes(topic) ? "warning" : "warning mild";
  return element("div", look, strong(NOTE_TITLES[topic] ?? "Warning"), body);
}

/** @type {(topics: string[]) => HTMLElement[]} */
const notesOn = (topics) => report.notes.filter(({ topic }) => topics.includes(topic)).map(notesBox);

/**
 * Imbalance shows as waiting. Where the wait states account for it, their findings say the same and add the cause.
 * @type {(finding: Finding) => boolean}
 */
const isExplained = ({ topic, kind, amount }) =>
  tables["waits.findings"].length > 0 &&
  ["balance", "late", "waiting"].includes(topic) &&
  kind !== "gpu" &&
  Number(amount) <= 2 * Number(tables["waits.summary"][0].time);

/** A finding leads the report if time is at stake. Amounts of another metric cannot be ranked among waits. */
const leadingFindings = [
  ...tables["waits.findings"].map(({ text, time }) => ({ topic: "waits", kind: "cpu", text, amount: time })),
  ...tables.findings.filter((finding) => finding.amount !== null && !isExplained(finding)),
]
  .sort((a, b) => (input.ticks_per_second === input.clock ? Number(b.amount) - Number(a.amount) : 0))
  .slice(0, MOST_FINDINGS);

/**
 * The other findings on these topics, which open their own sections.
 * @type {(topics: string[]) => HTMLElement[]}
 */
const descriptionsOn = (topics) =>
  tables.findings
    .filter((finding) => topics.includes(finding.topic) && !leadingFindings.includes(finding))
    .map(({ text }) => element("p", "description", text));

/** @type {(finding: Finding) => HTMLElement} */
function findingItem({ topic, text }) {
  const [title, section] = FINDING_TOPICS[topic] ?? [capitalised(topic), "profile"];
  const link = Object.assign(element("a", "", title), { href: `#${section}` });
  const sentence = topic === "stop" ? text : asSentence(text.replace(`${title}: `, "")); // a name keeps its case
  return element("li", "finding", link, element("div", "", sentence));
}

/** @type {(findings?: Finding[]) => Content[]} */
function findingsView(findings = leadingFindings) {
  const items = findings.map(findingItem);
  const list = items.length > 0 ? element("ol", "", ...items) : lack("Nothing stands out.");
  // The flame graph says for itself that a profile is flat, or that paths are folded.
  const elsewhere = [...GRAVE_TOPICS, "flat", "folded"];
  const others = report.notes.map(({ topic }) => topic).filter((topic) => !elsewhere.includes(topic));
  return [...notesOn(GRAVE_TOPICS), list, ...notesOn(others)];
}
