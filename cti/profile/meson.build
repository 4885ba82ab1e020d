core_sources += files(
  'amount.c', 'class_guess.c', 'classify.c', 'cluster.c', 'clusters.c', 'codec.c', 'dictionary.c', 'exchange.c',
  'gather.c', 'histogram.c', 'kmeans.c', 'kmeans_search.c', 'locations.c', 'points.c', 'profile.c', 'region_tally.c',
  'runs.c', 'selection.c', 'snapshot.c', 'statistics.c', 'tallies.c', 'timers.c', 'user_tally.c', 'view.c', 'wide.c',
  'monitor/connection_file.c', 'monitor/frontend.c', 'monitor/job.c', 'monitor/link.c', 'monitor/listener.c',
  'monitor/protocol.c',
)
