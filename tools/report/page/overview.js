// The title, and the run in a few figures.

/** @typedef {[value: string, label: string]} Figure */

/** @type {(figures: Figure[]) => HTMLElement} */
const figureRow = (figures) =>
  element("div", "figures", ...figures.map(([value, label]) => element("div", "", strong(value), note(label))));

/** @type {(total: Total) => Figure} */
function totalFigure({ kind, locations, total }) {
  const where = counted(locations, kinds.length > 1 ? `${formatKind(kind)} location` : "location");
  if (total === null) return [formatCount(locations), where.replace(/^\S+ /, "")];
  return [formatAmount(total), `${measureOn(kind)} ${locations === 1 ? "on" : "summed over"} ${where}`];
}

/**
 * Some facts, and then how the user narrowed the input.
 * @type {(facts: string[]) => HTMLElement}
 */
function aboutInput(facts) {
  const metric = input.metric.toLowerCase() === "time" ? "" : `metric ${input.metric}`;
  const about = [...facts, metric, ...input.selection, input.filtered ? "regions filtered by name" : ""];
  return note(about.map(oneLine).filter(Boolean).join(" · "));
}

/** @returns {Content[]} */
function overviewView() {
  const [{ duration }] = tables.runs;
  const [{ bytes, messages }] = tables["comm.summary"];
  const title = oneLine(input.title);
  document.title = `${title} · CTI report`;

  const figures = tables["profile.totals"].map(totalFigure);
  if (duration !== null) figures.unshift([formatTime(duration), "duration"]);
  if (messages > 0) figures.push([formatBytes(bytes), `in ${counted(messages, "message")}`]);

  const path = /^[./]*$/.test(input.path) || input.path === input.title ? "" : input.path;
  return [element("h1", "", title), aboutInput([path, input.summary, input.producer]), figureRow(figures)];
}
