core_sources += files(
  'model/amount.c', 'model/big_integer.c', 'model/codec.c', 'model/dictionary.c', 'model/exchange.c', 'model/gather.c',
  'model/locations.c', 'model/profile.c', 'model/rows.c', 'model/view.c',
  'statistics/class_guess.c', 'statistics/classify.c', 'statistics/histogram.c', 'statistics/region_tally.c',
  'statistics/selection.c', 'statistics/statistics.c', 'statistics/tallies.c', 'statistics/user_tally.c',
  'cluster/cluster.c', 'cluster/clusters.c', 'cluster/kmeans.c', 'cluster/kmeans_search.c', 'cluster/points.c',
  'cluster/delegates.c', 'cluster/runs.c',
  'timers/snapshot.c', 'timers/timers.c',
)
