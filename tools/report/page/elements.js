// Building the page. Strings only ever become text nodes or attribute values, so no name is read as markup.

/** @typedef {Node|string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Styled
 * @param {Styled} target
 * @param {Partial<CSSStyleDeclaration>} style
 * @returns {Styled}
 */
function styled(target, style) {
  Object.assign(target.style, style);
  return target;
}

/**
 * A template tag for text with elements in it.
 * @type {(texts: TemplateStringsArray, ...parts: Content[]) => DocumentFragment}
 */
function phrase(texts, ...parts) {
  const made = document.createDocumentFragment();
  texts.forEach((text, index) => made.append(text, parts[index] ?? ""));
  return made;
}

/**
 * "a, b and c".
 * @type {(items: Content[]) => DocumentFragment}
 */
function listed(items) {
  const made = document.createDocumentFragment();
  items.forEach((item, index) => made.append(index === 0 ? "" : index === items.length - 1 ? " and " : ", ", item));
  return made;
}

/** @type {(content: Content) => HTMLElement} */
const note = (content) => element("p", "note", content);

/** @type {(content: Content) => HTMLElement} */
const lack = (content) => element("p", "lack", content);

/** @type {(content: Content) => HTMLElement} */
const strong = (content) => element("b", "", content);

/** @type {(name: Name, most?: number) => HTMLElement} */
function regionName(name, most = Infinity) {
  const text = visibleNames[name];
  const made = element("code", "", shortened(text, most) || "(no name)");
  made.title = shortened(text, 1000);
  return made;
}

/** @type {(timeClass: number) => HTMLElement} */
function swatch(timeClass) {
  const made = element("span", `swatch class-${timeClass}`);
  made.title = CLASS_NAMES[timeClass];
  return made;
}

/**
 * Names the classes that have any amount.
 * @type {(amounts: number[], withShares?: boolean) => HTMLElement}
 */
function classLegend(amounts, withShares = false) {
  const entries = amounts.flatMap((amount, index) => {
    const share = withShares ? ` ${formatShare(amount, sum(amounts))}` : "";
    return amount > 0 ? [element("span", "", swatch(index), CLASS_NAMES[index] + share)] : [];
  });
  return element("div", "legend", ...entries);
}

/** @type {(amounts: number[]) => HTMLElement} */
function classSplit(amounts) {
  const parts = amounts.map((amount, index) => {
    const part = styled(element("span", `class-${index}`), { width: `${(100 * amount) / sum(amounts)}%` });
    part.title = `${CLASS_NAMES[index]} ${formatShare(amount, sum(amounts))}`;
    return part;
  });
  return element("div", "split", ...parts);
}

/** @type {(label: string, onClick: () => void) => HTMLButtonElement} */
function button(label, onClick) {
  const made = element("button", "", label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * A row of buttons, of which the first is pressed.
 * @template {{title: string}} Option
 * @param {Option[]} options
 * @param {(option: Option) => void} onChoose
 * @returns {HTMLElement}
 */
function choice(options, onChoose) {
  /** @type {(chosen: number) => void} */
  const press = (chosen) => buttons.forEach((each, index) => (each.ariaPressed = String(index === chosen)));
  const buttons = options.map((option, index) =>
    button(option.title, () => {
      press(index);
      onChoose(option);
    }),
  );
  press(0);
  return element("div", "choice", ...buttons);
}

/** @type {(titles: string[], rows: Content[][]) => HTMLElement} */
function simpleTable(titles, rows) {
  const head = element("thead", "", element("tr", "", ...titles.map((title) => element("th", "", title))));
  const body = rows.map((row) => element("tr", "", ...row.map((cell) => element("td", "", cell))));
  return element("table", "", head, element("tbody", "", ...body));
}

/**
 * Shows the lines that `describe` gives for the point under the pointer. x and y run from 0 to 1 over the target.
 * @type {(target: Element, describe: (x: number, y: number) => Content[]) => void}
 */
function withTooltip(target, describe) {
  const tooltip = /** @type {HTMLElement} */ (document.getElementById("tooltip"));
  target.addEventListener("pointerleave", () => (tooltip.hidden = true));
  target.addEventListener("click", () => (tooltip.hidden = true));
  target.addEventListener("pointermove", (event) => {
    const pointer = /** @type {PointerEvent} */ (event);
    tooltip.replaceChildren(...describe(...pointIn(target, pointer)).map((line) => element("div", "", line)));
    tooltip.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = styled(tooltip, { left: "0" });
    const left = Math.max(0, Math.min(pointer.clientX + 14, document.documentElement.clientWidth - width - 8));
    const top = pointer.clientY + height + 24 > innerHeight ? pointer.clientY - height - 10 : pointer.clientY + 16;
    styled(tooltip, { left: `${left}px`, top: `${top}px` });
  });
}

/** @type {(target: Element, event: MouseEvent) => [x: number, y: number]} */
function pointIn(target, event) {
  const box = target.getBoundingClientRect();
  /** @type {(share: number) => number} */
  const inside = (share) => Math.min(Math.max(share, 0), 1 - 1e-9);
  return [inside((event.clientX - box.left) / box.width), inside((event.clientY - box.top) / box.height)];
}
