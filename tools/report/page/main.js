// Fills each section of the page from its view.

/** @type {Record<string, () => Content[]>} */
const VIEWS = {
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

for (const [id, view] of Object.entries(VIEWS)) document.getElementById(id)?.append(...view());
