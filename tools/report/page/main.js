// Fills each section of the page from its view, and removes those that have none.

/** @type {Record<string, () => Content[]>} */
const VIEWS_OF_ONE_RUN = {
  overview: overviewView,
  findings: findingsView,
  waits: waitsView,
  timeline: timelineView,
  profile: profileView,
  heatmap: heatmapView,
  flame: flameView,
  communication: communicationView,
  histograms: histogramsView,
  clusters: clustersView,
};

/** @type {Record<string, () => Content[]>} */
const VIEWS_OF_SEVERAL_RUNS = {
  overview: scalingOverviewView,
  findings: () => findingsView(tables.findings),
  scaling: scalingView,
  factors: factorsView,
  stops: stopsView,
  runs: runsView,
};

const views = sizes.length > 0 ? VIEWS_OF_SEVERAL_RUNS : VIEWS_OF_ONE_RUN;
for (const part of document.querySelectorAll("header, section")) {
  if (part.id in views) {
    part.append(...views[part.id]());
  } else {
    document.querySelector(`nav a[href="#${part.id}"]`)?.remove();
    part.remove();
  }
}
