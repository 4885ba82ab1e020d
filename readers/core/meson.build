# Each format adds to these.
readers_sources = files(
  'catalog.c', 'faults.c', 'file.c', 'merge.c', 'read.c', 'reader.c', 'selection.c', 'share.c', 'sink.c', 'stack.c',
  'stream.c',
)
