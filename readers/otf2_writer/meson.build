if otf2.found()
  readers_sources += files('archive.c', 'definitions.c', 'events.c', 'files.c')
endif
