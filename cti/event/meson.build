core_sources += files(
  'hub.c',
  'names.c',
)
