// Reading a chart's values by mouse, touch or keyboard. A chart numbers its parts, and one of them is current.

/** @typedef {[left: number, top: number, width: number, height: number]} Box In fractions of the chart. */

/**
 * @typedef {object} Layout
 * @property {(x: number, y: number) => number} partAt x and y run from 0 to 1. Gives -1 where there is none.
 * @property {(part: number, right: number, down: number) => number} step By -1, 0 or 1, or to an end by an infinity.
 * @property {(part: number) => Box} boxOf
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {Layout} layout
 * @property {(part: number) => Content[]} describe A line each.
 * @property {(part: number) => void} [zoom]
 */

/** @type {Record<string, [right: number, down: number]|undefined>} */
const KEY_STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

const tooltip = /** @type {HTMLElement} */ (document.getElementById("tooltip"));
const outline = element("div", "outline");

/** @type {(value: number, low: number, high: number) => number} */
const clamped = (value, low, high) => Math.max(Math.min(value, high), low);

/**
 * Equal cells, numbered row by row.
 * @type {(columns: number, rows?: number) => Layout}
 */
const gridLayout = (columns, rows = 1) => ({
  partAt: (x, y) => Math.floor(y * rows) * columns + Math.floor(x * columns),
  step: (part, right, down) =>
    clamped(Math.floor(part / columns) + down, 0, rows - 1) * columns +
    clamped((part % columns) + right, 0, columns - 1),
  boxOf: (part) => [(part % columns) / columns, Math.floor(part / columns) / rows, 1 / columns, 1 / rows],
});

function hideValues() {
  tooltip.hidden = true;
  outline.remove();
}

// A finger does not hover, so its values stay until it touches something else.
addEventListener("pointerdown", ({ target }) => target instanceof Element && !target.closest(".chart") && hideValues());

/**
 * Puts the tooltip below a point of the window, or above it where it would not fit.
 * @type {(lines: Content[], x: number, y: number) => void}
 */
function showTooltip(lines, x, y) {
  tooltip.replaceChildren(...lines.map((line) => element("div", "", line)));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = styled(tooltip, { left: "0" });
  const left = clamped(x + 14, 0, document.documentElement.clientWidth - width - 8);
  const top = y + height + 24 > innerHeight ? y - height - 16 : y + 16;
  styled(tooltip, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
}

/**
 * Makes an element that covers a chart show its values. A click or Enter zooms in. So does a second tap, since the
 * first is needed for the values.
 * @type {(cover: HTMLElement, chart: Chart) => void}
 */
function explore(cover, { title, layout, describe, zoom }) {
  let current = 0;
  let releaseZooms = false;
  let followsMouse = false;
  cover.classList.add("chart");
  cover.classList.toggle("zoomable", Boolean(zoom));
  cover.tabIndex = 0;
  cover.setAttribute("role", "application");
  cover.setAttribute("aria-label", `${title}. The arrow keys read its values${zoom ? ", and Enter zooms" : ""}.`);

  /** @type {(event: MouseEvent) => number} */
  const partUnder = ({ clientX, clientY }) => {
    const { left, top, width, height } = cover.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height].map((share) => clamped(share, 0, 1 - 1e-9));
    return layout.partAt(x, y);
  };
  /** @type {(part: number) => void} */
  const mark = (part) => {
    current = part;
    const [left, top, width, height] = layout.boxOf(part).map((share) => `${100 * share}%`);
    cover.append(styled(outline, { left, top, width, height }));
  };
  /** @type {(event: PointerEvent) => void} */
  const showUnder = (event) => {
    followsMouse = event.pointerType !== "touch";
    const part = partUnder(event);
    if (part < 0) return hideValues();
    mark(part);
    return showTooltip(describe(part), event.clientX, event.clientY);
  };
  /** @type {(part: number) => void} */
  const goTo = (part) => {
    followsMouse = false;
    mark(part);
    outline.scrollIntoView({ block: "nearest" });
    const { left, bottom } = outline.getBoundingClientRect();
    showTooltip(describe(part), left, bottom - 8);
  };

  cover.addEventListener("pointermove", (event) => event.pointerType !== "touch" && showUnder(event));
  cover.addEventListener("pointerleave", () => followsMouse && cover.contains(outline) && hideValues());
  cover.addEventListener("pointerdown", (event) => {
    const isMarked = cover.contains(outline) && partUnder(event) === current;
    releaseZooms = event.button === 0 && (event.pointerType !== "touch" || isMarked);
  });
  cover.addEventListener("pointerup", (event) => {
    showUnder(event);
    if (zoom && releaseZooms && partUnder(event) >= 0) zoom(current);
    releaseZooms = false;
  });
  cover.addEventListener("focus", () => cover.matches(":focus-visible") && !cover.contains(outline) && goTo(current));
  cover.addEventListener("blur", () => cover.contains(outline) && hideValues());
  cover.addEventListener("keydown", (event) => {
    const step = KEY_STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) goTo(layout.step(current, ...step));
    else if (event.key === "Enter" && zoom) zoom(current);
    else if (event.key === "Escape") hideValues();
    else return;
    event.preventDefault();
  });
}
