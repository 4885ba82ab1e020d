command_sources += files('flows.c', 'json.c', 'perfetto.c', 'source.c')
