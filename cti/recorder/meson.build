core_sources += files('clock.c', 'dump.c', 'recorder.c', 'waits.c')
