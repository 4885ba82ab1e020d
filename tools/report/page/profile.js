// Time by class, and the flat profile as a table that sorts and searches.

/**
 * @typedef {object} ProfileColumn
 * @property {string} title
 * @property {string} help
 * @property {(region: Region) => Exact|string} key
 * @property {(region: Region) => Content} show
 */

const PROFILE_PAGE = 15;

const nameOrder = new Intl.Collator("en", { numeric: true });

/** @type {(title: string, help: string, key: (row: Region) => Exact, format?: typeof formatCount) => ProfileColumn} */
const numberColumn = (title, help, key, format = formatAmount) => ({
  title,
  help,
  key,
  show: (region) => format(key(region)),
});

/** @type {(title: string, help: string, key: (region: Region) => string) => ProfileColumn} */
const textColumn = (title, help, key) => ({ title, help, key, show: key });

/**
 * A column that is left out if no region has a value.
 * @type {(title: string, help: string, value: (row: Region) => Exact|null, format?: typeof formatCount) =>
 *   ProfileColumn[]}
 */
function optionalColumn(title, help, value, format = formatAmount) {
  if (tables.profile.every((region) => value(region) === null)) return [];
  /** @type {(region: Region) => Exact} */
  const key = (region) => value(region) ?? 0;
  return [{ title, help, key, show: (region) => (value(region) === null ? "–" : format(key(region))) }];
}

/** @type {(stored: Measure) => ProfileColumn[]} */
function measureColumn(stored) {
  if (!stored.is_ratio && stored.name === input.metric) return []; // which is the column Exclusive
  const cells = /** @type {(Exact|null)[]} */ (cellsOf(stored));
  const values = new Map(tables.profile.map((region, row) => [region, cells[row]]));
  return optionalColumn(
    oneLine(stored.name),
    stored.is_ratio ? "The ratio of the exclusive sums" : "In the region itself, over all locations",
    (region) => values.get(region) ?? null,
    (value) => (stored.is_ratio ? formatRatio(Number(value)) : formatTicks(value, stored.ticks_per_second)),
  );
}

/** @returns {ProfileColumn[]} */
function profileColumns() {
  const most = largest(tables.profile.map(({ share }) => share ?? 0));
  return [
    {
      title: "Region",
      help: "Click a name to see all of it",
      key: ({ region }) => region,
      show: (row) => foldedName(row.region, Object.assign(swatch(row.class), { title: formatClass(row.class) })),
    },
    ...(kinds.length > 1 ? [textColumn("Kind", "Of the locations that ran it", ({ kind }) => formatKind(kind))] : []),
    {
      title: "Exclusive",
      help: "In the region itself, summed over locations",
      key: ({ exclusive }) => exclusive,
      show: ({ exclusive, estimate }) => (estimate ? "~" : "") + formatAmount(exclusive),
    },
    {
      title: "Share",
      help: `Of all ${measure} on its kind of location`,
      key: ({ share }) => share ?? 0,
      show: (row) => shareBar(row.share, toneOf(row.class), most),
    },
    ...report.measures.flatMap(measureColumn),
    numberColumn("Inclusive", "With all that it calls, summed over locations", ({ inclusive }) => inclusive),
    numberColumn("Calls", "Summed over locations", ({ calls }) => calls, formatCount),
    ...optionalColumn("Per call", "Inclusive ÷ calls", ({ mean_call }) => mean_call),
    ...optionalColumn("Longest", "The longest single call, with all that it calls", (row) => row.longest_call),
    numberColumn("Locations", "That ran the region", ({ locations }) => locations, formatCount),
    numberColumn("Min", "Exclusive, on one location", ({ min }) => min),
    numberColumn("Mean", "Exclusive, over the locations that ran it", ({ mean }) => mean),
    numberColumn("Max", "Exclusive, on one location", ({ max }) => max),
    {
      title: "Imbalance",
      help: "Max ÷ mean",
      key: ({ imbalance }) => imbalance ?? 0,
      show: ({ imbalance, locations, uneven }) =>
        imbalance === null || locations < 2 ? "–" : element("span", uneven ? "alert" : "", `${fixed(imbalance, 2)}×`),
    },
    textColumn("Max at", "The location with the max", (row) => row.max_location_label),
  ];
}

/** @type {(column: ProfileColumn, descending: boolean, query: string) => Region[]} */
function selectRegions({ key }, descending, query) {
  const wanted = query.trim().toLowerCase();
  const regions = tables.profile.filter(({ region }) => region.toLowerCase().includes(wanted));
  return regions.sort((one, other) => {
    const [a, b] = descending ? [key(other), key(one)] : [key(one), key(other)];
    return typeof a === "string" ? nameOrder.compare(a, String(b)) : Number(a > b) - Number(a < b);
  });
}

/** @returns {Content[]} */
function profileTable() {
  const columns = profileColumns();
  let sorted = columns.find(({ title }) => title === "Exclusive") ?? columns[0];
  let descending = true;
  let limit = PROFILE_PAGE;

  const body = element("tbody");
  const status = note("");
  const search = Object.assign(element("input"), { type: "search", placeholder: "Search regions" });
  const more = button("Show more", () => {
    limit *= 8;
    update();
  });
  const heads = columns.map((column) => {
    const sort = button(column.title, () => {
      descending = column === sorted ? !descending : typeof column.key(tables.profile[0]) !== "string";
      sorted = column;
      update();
    });
    sort.title = column.help;
    return element("th", "", sort);
  });

  function update() {
    const regions = selectRegions(sorted, descending, search.value);
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[columns.indexOf(sorted)].setAttribute("aria-sort", descending ? "descending" : "ascending");
    body.replaceChildren(...regions.slice(0, limit).map((region) => tableRow(columns.map(({ show }) => show(region)))));
    more.hidden = regions.length <= limit;
    status.textContent = (more.hidden ? "" : `${formatCount(limit)} of `) + counted(regions.length, "region");
  }
  search.addEventListener("input", update);
  search.setAttribute("aria-label", search.placeholder);
  status.setAttribute("aria-live", "polite");
  update();
  return [element("div", "controls", search), scrollingTable(heads, body), element("div", "controls", status, more)];
}

/** @type {(total: Total) => Content[]} */
function classesOn({ kind, outside }) {
  const classes = tables["classify.classes"].filter((row) => row.kind === kind && row.share);
  if (classes.length === 0) return [];
  const rest = outside > 0 ? note(`Computation includes ${formatAmount(outside)} outside any region.`) : "";
  return [heading(`${capitalised(measureOn(kind))} by class`), classSplit(classes), rest];
}

/** @returns {Content[]} */
function profileView() {
  const panels = tables["profile.totals"].map((total) => element("div", "", ...classesOn(total)));
  const splits = element("div", "halves", ...panels);
  if (tables.profile.length === 0) return [splits, lack(NO_REGIONS)];
  const hasEstimates = tables.profile.some(({ estimate }) => estimate);
  const hasUneven = tables.profile.some(({ uneven }) => uneven);
  const about = [
    `Min, mean and max are of exclusive ${measure} on one location.`,
    kinds.length > 1 ? `A share is of its own kind's total: ${kinds.map(measureOn).join(" or ")}.` : "",
    hasEstimates ? "A ~ marks a region whose numbers are estimates." : "",
    hasUneven ? "An imbalance is coloured if it matters to the run, counting locations that skip the region." : "",
    leftOut("profile", "cheapest region"),
  ];
  return [...descriptionsOn(["cost", "serial", "overhead"]), note(about.join(" ")), splits, ...profileTable()];
}
