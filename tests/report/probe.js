// What the tests ask of a page. browser_evaluate puts this before each expression.

/** @type {(selector: string) => Element[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));

/** @type {(selector: string) => Element} */
function first(selector) {
  const found = document.querySelector(selector);
  if (!found) throw new Error(`nothing matches ${selector}`);
  return found;
}

/** @type {(selector: string) => string} */
const textsOf = (selector) =>
  all(selector)
    .map((each) => `${(each.textContent || "").replace(/\s+/g, " ")}|`)
    .join("");

/** @type {() => Promise<number>} */
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

/**
 * One frame takes a change of size or theme in, and the next tells the page of it.
 * @type {(condition: () => boolean) => Promise<void>}
 */
async function until(condition) {
  while (!condition()) await nextFrame();
  await nextFrame();
  await nextFrame();
}

/**
 * Scrolls a point of an element into view, and gives its position as the members of a JSON object.
 * @type {(selector: string, x: number, y: number) => Promise<string>}
 */
async function reach(selector, x, y) {
  const target = first(selector);
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
  const before = target.getBoundingClientRect();
  scrollBy(0, Math.round(before.y + y * before.height - innerHeight / 2));
  await nextFrame();
  const box = target.getBoundingClientRect();
  return `"x":${Math.floor(box.x + x * box.width)},"y":${Math.floor(box.y + y * box.height)}`;
}

/**
 * The red, green and blue near the top left corner of a canvas.
 * @type {(selector: string) => string}
 */
function colourOf(selector) {
  const canvas = /** @type {HTMLCanvasElement} */ (first(selector));
  return String(canvas.getContext("2d")?.getImageData(4, 4, 1, 1).data.slice(0, 3));
}

/**
 * The texts of the elements that are too small to show all of theirs.
 * @type {(selector: string) => string}
 */
const cutTexts = (selector) =>
  all(selector)
    .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1)
    .map((each) => each.textContent)
    .join("|");

/** @returns {string} What must not be on any page, or "". */
function pageFaults() {
  const attributes = all("main *").flatMap((each) => Array.from(each.attributes, ({ value }) => value));
  const stray = [textsOf("main"), ...attributes].join(" ").match(/.{0,40}(NaN|Infinity|undefined|null).{0,40}/);
  const tooWide = document.documentElement.scrollWidth > innerWidth;
  const undrawn = all("section > h2:only-child, .fitted:empty").map((each) => each.closest("section")?.id);
  return [stray?.[0], tooWide && "wider than the window", ...undrawn].filter(Boolean).join();
}
