// The call tree, merged over locations, with callers above what they call.

/**
 * A call, or a bar that stands for several: the whole run, or calls that are not drawn.
 * @typedef {object} Frame
 * @property {Call|null} call
 * @property {string} label
 * @property {Frame|null} parent
 * @property {Frame[]} children The costliest first.
 * @property {number} amount
 */

/** @typedef {{frame: Frame, level: number, left: number, width: number}} FlameBar In pixels. */

const FRAME_HEIGHT = 22;
const FLAME_MARGIN = 5;
const FLAME_LEVELS = 32;
const FLAME_CALLERS = 6;

/** In pixels. Thinner calls share a bar, until that is wide enough to point at. */
const THINNEST_BAR = 3;
const SHARED_BAR = 24;

/** @type {(label: string, parent: Frame, children: Frame[]) => Frame} */
const standIn = (label, parent, children) => ({
  call: null,
  label,
  parent,
  children,
  amount: children.reduce((amount, child) => amount + child.amount, 0),
});

/** @type {(frame: Frame, amount: Exact) => void} */
function addLeftOut(frame, amount) {
  if (amount > 0) frame.children.push({ ...standIn("calls left out", frame, []), amount: Number(amount) });
}

/** @type {(kind: string) => Frame} */
function buildFrames(kind) {
  const [{ total, hidden }] = tables["tree.totals"].filter((row) => row.kind === kind);
  const label = kinds.length > 1 ? `all ${formatKind(kind)} locations` : "all locations";
  /** @type {Frame[]} */
  const open = [{ call: null, label, parent: null, children: [], amount: Number(total) }];
  const frames = tables.tree
    .filter((call) => call.kind === kind)
    .map((call) => {
      const parent = open[call.depth];
      const frame = { call, label: call.region, parent, children: [], amount: Number(call.inclusive) };
      parent.children.push(frame);
      open[call.depth + 1] = frame;
      return frame;
    });
  for (const frame of frames) addLeftOut(frame, frame.call.hidden);
  addLeftOut(open[0], hidden);
  return open[0];
}

/**
 * A frame's children, with each run of thin ones as one.
 * @type {(frame: Frame, scale: number) => Frame[]}
 */
function drawnChildren(frame, scale) {
  const drawn = [];
  /** @type {Frame[]} */
  let thin = [];
  let width = 0;
  for (const [index, child] of frame.children.entries()) {
    if (child.amount * scale >= THINNEST_BAR && thin.length === 0) {
      drawn.push(child);
      continue;
    }
    thin.push(child);
    width += child.amount * scale;
    if (width < SHARED_BAR && index + 1 < frame.children.length) continue;
    if (width > 0) drawn.push(standIn(counted(thin.length, "thin bar"), frame, thin));
    [thin, width] = [[], 0];
  }
  return drawn;
}

/**
 * A frame's callers from the root down. One bar stands for all but the root and the nearest few.
 * @type {(focus: Frame) => Frame[]}
 */
function callersOf(focus) {
  const callers = [];
  for (let frame = focus.parent; frame; frame = frame.parent) callers.push(frame);
  callers.reverse();
  const skipped = callers.length - FLAME_CALLERS;
  if (skipped > 1) callers.splice(1, skipped, standIn(counted(skipped, "more caller"), callers[0], [callers[skipped]]));
  return callers;
}

/** @type {(focus: Frame, width: number) => FlameBar[]} The focus first. */
function layOutFlame(focus, width) {
  const callers = callersOf(focus);
  const scale = width / focus.amount;
  /** @type {FlameBar[]} */
  const bars = [];
  /** @type {(frame: Frame, level: number, left: number) => void} */
  const place = (frame, level, left) => {
    const size = Math.max(frame.amount * scale, THINNEST_BAR);
    bars.push({ frame, level, left: Math.min(left, width - size), width: size });
    if (frame.children.length === 0 || (!frame.call && frame !== focus)) return;
    const isLast = level + 1 === callers.length + FLAME_LEVELS;
    for (const child of isLast ? [standIn("deeper calls", frame, frame.children)] : drawnChildren(frame, scale)) {
      place(child, level + 1, left);
      left += child.amount * scale;
    }
  };
  place(focus, callers.length, 0);
  return [...bars, ...callers.map((frame, level) => ({ frame, level, left: 0, width }))];
}

/** @type {(bars: FlameBar[], width: number, levels: number) => Layout} */
function flameLayout(bars, width, levels) {
  /** @type {(level: number) => FlameBar[]} */
  const barsOn = (level) => bars.filter((bar) => bar.level === level);
  /** @type {(level: number, x: number) => number} A widened bar may overlap its neighbour, which lies on top. */
  const barAt = (level, x) =>
    bars.map((bar) => bar.level === level && bar.left <= x && x < bar.left + bar.width).lastIndexOf(true);
  return {
    partAt: (x, y) => barAt(Math.floor(y * levels), x * width),
    step(part, right, down) {
      const bar = bars[part];
      const row = barsOn(bar.level);
      if (down === 0) return bars.indexOf(row[clamped(row.indexOf(bar) + right, 0, row.length - 1)]);
      const next = barAt(bar.level + down, bar.left + 0.01);
      return next < 0 ? part : next;
    },
    boxOf: (part) => [bars[part].left / width, bars[part].level / levels, bars[part].width / width, 1 / levels],
  };
}

/** @type {(frame: Frame) => Content[]} */
function describeFrame({ call, label, parent, children }) {
  if (call) {
    const share = `${formatShare(call.share)} of all ${measureOn(call.kind)}`;
    return [
      regionName(call.region, 400),
      phrase`${strong(formatAmount(call.inclusive))} inclusive, ${share}`,
      `${formatAmount(call.exclusive)} exclusive, in ${counted(call.calls, "call")}`,
    ];
  }
  if (!parent) return [capitalised(label)];
  return [capitalised(label), children.length > 0 ? "Zoom in to see them" : "cti tree lists them"];
}

/** @type {(bar: FlameBar, focusLevel: number) => HTMLElement} */
function flameBox({ frame, level, left, width }, focusLevel) {
  const look = frame.call ? toneOf(frame.call.class) : frame.parent ? "cut" : "";
  const box = element("div", `frame clip ${look}${level < focusLevel ? " ancestor" : ""}`);
  if (width > 36) box.append(regionName(frame.label, 200));
  return styled(box, { left: `${left}px`, width: `${width}px`, top: `${level * FRAME_HEIGHT}px` });
}

/** @type {(focus: Frame, kind: string, width: number, onFocus: (frame: Frame) => void) => HTMLElement} */
function drawFlame(focus, kind, width, onFocus) {
  const bars = layOutFlame(focus, width);
  const levels = largest(bars.map(({ level }) => level)) + 1;
  const unit = axisUnit(focus.amount);
  const title = `Inclusive ${measureOn(kind)}, summed over locations${unit.name && ` (${unit.name})`}`;
  const ticks = fittingTicks(0, focus.amount / unit.size, width);
  const plot = makePlot({ left: FLAME_MARGIN, width, height: levels * FRAME_HEIGHT }, { title, ticks }, NO_AXIS);
  const chart = {
    title: "Flame graph",
    layout: flameLayout(bars, width, levels),
    /** @param {number} part */
    describe: (part) => describeFrame(bars[part].frame),
    /** @param {number} part */
    zoom(part) {
      const { frame } = bars[part];
      if (frame.call || !frame.parent || frame.children.length > 1) onFocus(frame);
      else if (frame.children.length === 1) onFocus(frame.children[0]);
    },
  };
  return finishPlot(plot, chart, ...bars.map((bar) => flameBox(bar, bars[0].level)));
}

/** @returns {Content[]} */
function flameView() {
  if (!tables["tree.summary"].some((row) => row.has_paths)) {
    return [lack("This profile has no call paths, so there is no tree to draw. TAU records them with TAU_CALLPATH=1.")];
  }
  const drawable = kinds.filter((each) => tables.tree.some((call) => call.kind === each && call.inclusive > 0));
  if (drawable.length === 0) return [lack(`No call has any ${measure} to show.`)];
  let [kind] = drawable;
  let focus = buildFrames(kind);
  /** @type {(frame: Frame) => void} */
  const show = (frame) => {
    focus = frame;
    chart.redraw();
  };
  const chart = fitted((width) => drawFlame(focus, kind, width - FLAME_MARGIN - PLOT_MARGIN, show));
  const kindButtons = kindChoice(drawable, (chosen) => {
    kind = chosen;
    show(buildFrames(kind));
  });
  const about = [
    "Each call stands under its caller, the costliest first. Click one to zoom in, and the top bar to zoom out.",
    "A hatched bar stands for calls that are too thin or too deep to draw.",
    leftOut("tree", "cheapest call path"),
  ];
  const classes = tables.tree.map((call) => call.class);
  const controls = element("div", "controls", kindButtons, classLegend(classes));
  return [note(about.join(" ")), ...notesOn(["folded"]), controls, chart.holder];
}
