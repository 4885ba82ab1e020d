core_sources += files(
  'choice.c',
  'groups.c',
  'init.c',
  'launcher.c',
  'loaded_mpi.c',
  'modules.c',
  'mpi_module.c',
  'run.c',
  'thread_team.c',
)

# The backends that are built in.
core_sources += files(
  '../../backends/local/local.c',
  '../../backends/serial/serial.c',
  '../../backends/threads/across.c',
  '../../backends/threads/router.c',
  '../../backends/threads/threads.c',
)
