command_sources += files('forward.c', 'run.c', 'supervisor.c')
