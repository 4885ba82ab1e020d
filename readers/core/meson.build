# Each format adds to these.
readers_sources = files(
  'cancelled_sends.c', 'catalog.c', 'fault_sums.c', 'faults.c', 'file.c', 'location_reader.c', 'lookahead.c', 'merge.c',
  'missing_sends.c', 'moved_tasks.c', 'paths.c', 'pauses.c', 'read.c', 'reader.c', 'repairs.c', 'samples.c',
  'selection.c', 'share.c', 'sink.c', 'span.c', 'stack.c', 'tasks.c',
)
