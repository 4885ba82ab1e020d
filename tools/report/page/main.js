// Fills each section of the page from its view.

/** @type {Record<string, () => Content[]>} */
const VIEWS = {
  overview: overviewView,
  findings: findingsView,
  profile: profileView,
  heatmap: heatmapView,
  flame: flameView,
  timeline: timelineView,
  communication: communicationView,
  histograms: histogramsView,
  clusters: clustersView,
};

for (const [id, view] of Object.entries(VIEWS)) document.getElementById(id)?.append(...view());
