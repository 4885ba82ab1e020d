core_sources += files('connection_file.c', 'frontend.c', 'job.c', 'connection.c', 'listener.c', 'protocol.c')
