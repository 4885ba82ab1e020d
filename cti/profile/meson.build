core_sources += files(
  'amount.c', 'class_guess.c', 'classify.c', 'cluster.c', 'clusters.c', 'codec.c', 'dictionary.c', 'exchange.c',
  'gather.c', 'histogram.c', 'kmeans.c', 'kmeans_search.c', 'locations.c', 'points.c', 'profile.c', 'region_tally.c',
  'runs.c', 'selection.c', 'statistics.c', 'tallies.c', 'user_tally.c', 'wide.c',
)
