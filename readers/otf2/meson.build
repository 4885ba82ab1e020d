readers_sources += files('find.c')
if otf2.found()
  readers_sources += files(
    'anchor.c', 'collectives.c', 'format.c', 'library.c',
    'definitions/collect.c', 'definitions/communicators.c', 'definitions/definitions.c', 'definitions/hosts.c',
    'definitions/library_parser.c', 'definitions/locations.c', 'definitions/metrics.c', 'definitions/native_parser.c',
    'definitions/regions.c',
    'events/events.c', 'events/library_decoder.c', 'events/messages.c',
    'files/chunks.c', 'files/local.c', 'files/location_files.c',
    'native/enter_cache.c', 'native/fast_path.c', 'native/native.c',
  )
else
  readers_sources += files('absent.c')
endif
