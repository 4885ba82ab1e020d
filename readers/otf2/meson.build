readers_sources += files('find.c')
if otf2.found()
  readers_sources += files(
    'anchor.c', 'chunks.c', 'collectives.c', 'communicators.c', 'definitions.c', 'enter_cache.c', 'events.c',
    'fast_path.c', 'format.c', 'library.c', 'library_decoder.c', 'local.c', 'location_files.c', 'locations.c',
    'messages.c', 'metrics.c', 'native.c', 'regions.c',
  )
else
  readers_sources += files('absent.c')
endif
