# The scripts share one scope, and run in this order.
page_sources = files(
  'page/page.html', 'page/page.css',
  'page/data.js', 'page/format.js', 'page/elements.js', 'page/explore.js', 'page/plot.js',
  'page/overview.js', 'page/findings.js', 'page/waits.js', 'page/timeline.js', 'page/profile.js', 'page/heatmap.js',
  'page/flame.js', 'page/communication.js', 'page/histograms.js', 'page/clusters.js',
  'page/lines.js', 'page/scaling.js',
  'page/main.js',
)

command_sources += files('contents.c', 'data.c', 'report.c')
command_sources += custom_target(
  input: page_sources,
  output: 'page.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)
