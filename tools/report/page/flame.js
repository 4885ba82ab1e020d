// The call tree, merged over locations, with callers above what they call.

/**
 * @typedef {object} Frame
 * @property {Call|null} call Null for the root, which stands for the whole run.
 * @property {Frame|null} parent
 * @property {number} depth
 * @property {number} start Of its part of the root's amount.
 * @property {number} amount
 * @property {number} used By the children so far.
 */

const FRAME_HEIGHT = 22;
const FLAME_MARGIN = 5;

/** Deeper calls appear on zooming in. */
const FLAME_DEPTH = 32;

/** @returns {Frame[]} In preorder. */
function layOutFrames() {
  /** @type {Frame} */
  const root = { call: null, parent: null, depth: 0, start: 0, amount: report.tree_total, used: 0 };
  const open = [root];
  const frames = report.tree.map((call) => {
    const [depth, , , , amount] = call;
    const parent = open[depth];
    open[depth + 1] = { call, parent, depth: depth + 1, start: parent.start + parent.used, amount, used: 0 };
    parent.used += amount;
    return open[depth + 1];
  });
  return [root, ...frames];
}

/** @type {(frame: Frame) => Content[]} */
function describeFrame({ call, amount }) {
  if (!call) return [`${formatAmount(amount)} in all`];
  const [, name, , calls, , exclusive] = call;
  return [
    regionName(name, 400),
    phrase`${strong(formatAmount(amount))} inclusive, ${formatShare(amount, report.tree_total)} of all`,
    `${formatAmount(exclusive)} exclusive, in ${counted(calls, "call")}`,
  ];
}

/**
 * The frames under the focus that are wide enough to see.
 * @type {(frames: Frame[], focus: Frame, width: number) => Frame[]}
 */
function framesBelow(frames, focus, width) {
  const after = frames.slice(frames.indexOf(focus) + 1);
  const end = after.findIndex((frame) => frame.depth <= focus.depth);
  return (end < 0 ? after : after.slice(0, end)).filter(
    (frame) => frame.amount * width >= focus.amount && frame.depth <= focus.depth + FLAME_DEPTH,
  );
}

/** @type {(frames: Frame[], focus: Frame, width: number, onFocus: (frame: Frame) => void) => HTMLElement} */
function drawFlame(frames, focus, width, onFocus) {
  const shown = [focus, ...framesBelow(frames, focus, width)];
  for (let frame = focus.parent; frame; frame = frame.parent) shown.push(frame);
  const boxes = shown.map((frame) => {
    const above = frame.depth < focus.depth;
    const left = above ? 0 : ((frame.start - focus.start) / focus.amount) * width;
    const size = above ? width : (frame.amount / focus.amount) * width;
    const label = frame.call ? regionName(frame.call[1], 200) : element("code", "", "all locations");
    label.removeAttribute("title");
    const box = element("div", `clip${frame.call ? ` class-${frame.call[2]}` : ""}${above ? " ancestor" : ""}`);
    if (size > 36) box.append(label);
    box.addEventListener("click", () => onFocus(frame));
    withTooltip(box, () => describeFrame(frame));
    return styled(box, { left: `${left}px`, width: `${size}px`, top: `${frame.depth * FRAME_HEIGHT}px` });
  });

  const unit = amountUnit(focus.amount);
  const title = `Inclusive ${measure}, summed over locations${unit.name && ` (${unit.name})`}`;
  const height = (largest(shown.map((frame) => frame.depth)) + 1) * FRAME_HEIGHT;
  const ticks = roundTicks(0, focus.amount / unit.size, width / 90);
  const plot = makePlot({ left: FLAME_MARGIN, width, height }, { title, ticks }, NO_AXIS);
  coverPlot(plot, element("div", "flame", ...boxes));
  return plot.root;
}

/** @returns {Content[]} */
function flameView() {
  if (report.tree.length === 0) return [lack(`No call has any ${measure} to show.`)];
  const frames = layOutFrames();
  let focus = frames[0];
  const chart = fitted((width) =>
    drawFlame(frames, focus, width - FLAME_MARGIN - PLOT_MARGIN, (frame) => {
      focus = frame;
      chart.redraw();
    }),
  );
  const flat = !isTrace && frames.every((frame) => frame.depth < 2);
  const about = flat
    ? "This profile has no call paths, so its regions stand side by side. TAU records them with TAU_CALLPATH=1."
    : "Each call stands under its caller, the costliest first. Click one to zoom in, and the top bar to zoom out.";
  return [note(about), element("div", "controls", classLegend(report.classes)), chart.holder];
}
