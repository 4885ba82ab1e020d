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

/** @type {(content: Content) => HTMLElement} */
const note = (content) => element("p", "note", content);

/** @type {(content: Content) => HTMLElement} */
const lack = (content) => element("p", "lack", content);

/** @type {(content: Content) => HTMLElement} */
const strong = (content) => element("b", "", content);

/** @type {(title: string) => HTMLElement} */
const heading = (title) => element("h3", "", title);

/** @type {(name: string, most?: number) => HTMLElement} */
const regionName = (name, most = Infinity) => element("code", "", shortened(name, most) || "(no name)");

/**
 * A name in a table, which shows its first lines until it is clicked.
 * @type {(name: string, ...before: Content[]) => HTMLElement}
 */
function foldedName(name, ...before) {
  const made = element("div", "name", ...before, regionName(name));
  const toggle = () => made.classList.toggle("whole");
  made.addEventListener("click", toggle);
  made.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  if (name.length > 32) made.tabIndex = 0;
  return made;
}

/**
 * The style gives each class of time and each pattern of waiting a colour, by its name.
 * @type {(name: string) => string}
 */
const toneOf = (name) => `tone-${name}`;

/** @type {(name: string) => HTMLElement} */
const swatch = (name) => element("span", `swatch ${toneOf(name)}`);

/** @type {(names: string[], title: (name: string) => string) => HTMLElement} */
const legend = (names, title) =>
  element("div", "legend", ...[...new Set(names)].map((name) => element("span", "", swatch(name), title(name))));

/** @type {(names: string[]) => HTMLElement} In the library's order. */
const classLegend = (names) =>
  legend(
    [...classTitles.keys()].filter((name) => names.includes(name)),
    formatClass,
  );

/**
 * A bar that is split by class, over a legend with the shares.
 * @type {(classes: ClassShare[]) => HTMLElement}
 */
function classSplit(classes) {
  const used = classes.filter(({ share }) => share);
  const parts = used.map((part) => styled(element("span", toneOf(part.class)), { flexGrow: String(part.share) }));
  const entries = used.map((part) =>
    element("span", "", swatch(part.class), `${formatClass(part.class)} ${formatShare(part.share)}`),
  );
  return element("div", "", element("div", "split", ...parts), element("div", "legend", ...entries));
}

/**
 * A share, beside a bar that it fills at `full`.
 * @type {(share: number|null, tone?: string, full?: number) => Content}
 */
function shareBar(share, tone = "", full = 1) {
  const fill = styled(element("span"), { width: `${share ? (100 * share) / full : 0}%` });
  return phrase`${formatShare(share)}${element("span", `bar ${tone}`, fill)}`;
}

/** @type {(label: string, onClick: () => void) => HTMLButtonElement} */
function button(label, onClick) {
  const made = element("button", "", label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * A row of buttons, of which the first is pressed. It is hidden if there is nothing to choose.
 * @template {{title: string}} Option
 * @param {Option[]} options
 * @param {(option: Option) => void} onChoose
 * @returns {HTMLElement}
 */
function choice(options, onChoose) {
  /** @type {(chosen: number) => void} */
  const press = (chosen) =>
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", String(index === chosen)));
  const buttons = options.map((option, index) =>
    button(option.title, () => {
      press(index);
      onChoose(option);
    }),
  );
  press(0);
  return Object.assign(element("div", "choice", ...buttons), { hidden: options.length < 2 });
}

/** @type {(among: string[], onChoose: (kind: string) => void) => HTMLElement} */
const kindChoice = (among, onChoose) =>
  choice(
    among.map((kind) => ({ title: formatKind(kind), kind })),
    ({ kind }) => onChoose(kind),
  );

/**
 * A table that scrolls sideways where it does not fit.
 * @type {(heads: HTMLElement[], body: HTMLElement) => HTMLElement}
 */
const scrollingTable = (heads, body) =>
  element("div", "scroll", element("table", "", element("thead", "", element("tr", "", ...heads)), body));

/** @type {(cells: Content[]) => HTMLElement} */
const tableRow = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));

/** @type {(titles: string[], rows: Content[][]) => HTMLElement} */
const simpleTable = (titles, rows) =>
  scrollingTable(
    titles.map((title) => element("th", "", title)),
    element("tbody", "", ...rows.map(tableRow)),
  );
