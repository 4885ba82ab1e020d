# Each format adds to these.
readers_sources = files(
  'catalog.c', 'faults.c', 'file.c', 'location_reader.c', 'merge.c', 'read.c', 'reader.c', 'selection.c', 'share.c',
  'sink.c', 'stack.c',
)
