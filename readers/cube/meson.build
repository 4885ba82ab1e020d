readers_sources += files('find.c')
if expat.found()
  readers_sources += files(
    'anchor.c', 'archive.c', 'columns.c', 'format.c', 'locations.c', 'metrics.c', 'profile.c', 'rows.c', 'tree.c', 'xml.c',
  )
else
  readers_sources += files('absent.c')
endif
