// The flat profile, as a table that sorts and searches.

/**
 * @typedef {object} ProfileColumn
 * @property {string} title
 * @property {string} help
 * @property {(region: Region) => number|string} key
 * @property {(region: Region) => Content} show
 */

const PROFILE_PAGE = 15;
const NOTABLE_IMBALANCE = 1.2;

/** @type {(region: Region) => number} */
const imbalanceOf = (region) => (region.mean > 0 ? region.max / region.mean : 1);

/** @type {(title: string, help: string, key: (region: Region) => number, format?: (value: number) => string) => ProfileColumn} */
const numberColumn = (title, help, key, format = formatAmount) => ({
  title,
  help,
  key,
  show: (region) => format(key(region)),
});

/** @type {(region: Region) => Content} */
function showShare(region) {
  const fill = styled(element("span"), { width: `${(100 * region.exclusive) / (report.regions[0].exclusive || 1)}%` });
  return phrase`${formatShare(region.exclusive, grandTotal)}${element("span", `bar class-${region.class}`, fill)}`;
}

/** @type {(region: Region) => Content} */
function showImbalance(region) {
  if (region.locations < 2) return "–";
  const notable = imbalanceOf(region) >= NOTABLE_IMBALANCE && region.exclusive >= NOTABLE_LOSS * grandTotal;
  return element("span", notable ? "alert" : "", `${imbalanceOf(region).toFixed(2)}×`);
}

/** @type {(region: Region) => Content} */
function showSlowest(region) {
  const name = element("span", "", visibleNames[region.slowest[0]]);
  name.title = formatPlace(region.slowest);
  return name;
}

/** @type {ProfileColumn[]} */
const PROFILE_COLUMNS = [
  {
    title: "Region",
    help: "Click a name to see all of it",
    key: (region) => visibleNames[region.name],
    show: (region) => element("div", "name", swatch(region.class), regionName(region.name)),
  },
  numberColumn("Exclusive", "In the region itself, summed over locations", (region) => region.exclusive),
  { title: "Share", help: "Of the exclusive total", key: (region) => region.exclusive, show: showShare },
  numberColumn("Inclusive", "With all that it calls, summed over locations", (region) => region.inclusive),
  numberColumn("Calls", "Summed over locations", (region) => region.calls, formatCount),
  numberColumn("Locations", "That ran the region", (region) => region.locations, formatCount),
  numberColumn("Min", "Exclusive, on one location", (region) => region.min),
  numberColumn("Mean", "Exclusive, over the locations that ran it", (region) => region.mean),
  numberColumn("Max", "Exclusive, on one location", (region) => region.max),
  { title: "Imbalance", help: "Max ÷ mean", key: imbalanceOf, show: showImbalance },
  {
    title: "Max at",
    help: "The location with the max",
    key: (region) => visibleNames[region.slowest[0]],
    show: showSlowest,
  },
];

const nameOrder = new Intl.Collator("en", { numeric: true });

/** @type {(column: ProfileColumn, descending: boolean, query: string) => Region[]} */
function selectRegions({ key }, descending, query) {
  const wanted = query.trim().toLowerCase();
  const regions = report.regions.filter((region) => visibleNames[region.name].toLowerCase().includes(wanted));
  return regions.sort((first, second) => {
    const [a, b] = descending ? [key(second), key(first)] : [key(first), key(second)];
    return typeof a === "string" ? nameOrder.compare(a, String(b)) : a - Number(b);
  });
}

/** @type {(region: Region) => HTMLElement} */
function profileRow(region) {
  const cells = PROFILE_COLUMNS.map((column) => element("td", "", column.show(region)));
  cells[0].addEventListener("click", () => cells[0].classList.toggle("whole"));
  return element("tr", "", ...cells);
}

/** @returns {Content[]} */
function profileView() {
  if (report.regions.length === 0) return [lack("No region ran in what was read.")];
  let sorted = PROFILE_COLUMNS[1];
  let descending = true;
  let limit = PROFILE_PAGE;

  const body = element("tbody");
  const status = note("");
  const search = Object.assign(element("input"), {
    type: "search",
    placeholder: "Search regions",
    ariaLabel: "Search regions",
  });
  const more = button("Show more", () => {
    limit *= 8;
    update();
  });
  const heads = PROFILE_COLUMNS.map((column) => {
    const sort = button(column.title, () => {
      descending = column === sorted ? !descending : typeof column.key(report.regions[0]) === "number";
      sorted = column;
      update();
    });
    sort.title = column.help;
    return element("th", "", sort);
  });

  function update() {
    const regions = selectRegions(sorted, descending, search.value);
    const direction = descending ? "descending" : "ascending";
    heads.forEach((head, index) => (head.ariaSort = PROFILE_COLUMNS[index] === sorted ? direction : null));
    body.replaceChildren(...regions.slice(0, limit).map(profileRow));
    more.hidden = regions.length <= limit;
    const shown = more.hidden ? "" : `${formatCount(limit)} of `;
    const share = formatShare(sum(regions.map((region) => region.exclusive)), grandTotal);
    status.textContent =
      shown + counted(regions.length, "region") + (search.value ? `, with ${share} of all ${measure}` : "");
  }
  search.addEventListener("input", update);
  status.ariaLive = "polite";
  update();

  const cut = report.region_count > report.regions.length;
  const scope = cut ? ` The report holds the ${formatCount(report.regions.length)} costliest regions.` : "";
  return [
    note(`Min, mean and max are of exclusive ${measure} on one location. Click a heading to sort.${scope}`),
    element("div", "controls", search, classLegend(report.classes)),
    element("div", "scroll", element("table", "", element("thead", "", element("tr", "", ...heads)), body)),
    element("div", "controls", status, more),
  ];
}
