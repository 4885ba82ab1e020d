# Each format adds to these.
readers_sources = files(
  'catalog.c', 'interrupt.c', 'joined_rows.c', 'location_reader.c', 'merge.c', 'original.c', 'paths.c', 'read.c',
  'reader.c',
)
readers_sources += files(
  'calls/cancelled_sends.c', 'calls/phase_edges.c', 'calls/lookahead.c', 'calls/moved_tasks.c', 'calls/other_metrics.c', 'calls/overlaps.c',
  'calls/pauses.c', 'calls/samples.c',
  'calls/sink.c', 'calls/stack.c', 'calls/tasks.c',
)
readers_sources += files('faults/fault_sums.c', 'faults/faults.c', 'faults/missing_sends.c', 'faults/repairs.c')
readers_sources += files('files/explain.c', 'files/file.c', zlib.found() ? 'files/inflate.c' : 'files/inflate_absent.c')
readers_sources += files(
  'phases/cut_paths.c', 'phases/cut_tree.c', 'phases/phases.c', 'phases/profile_part.c', 'phases/startup.c',
  'phases/within.c',
)
readers_sources += files('regions/find.c', 'regions/label.c')
readers_sources += files(
  'selection/locations.c', 'selection/metrics.c', 'selection/selection.c', 'selection/share.c', 'selection/span.c',
)
