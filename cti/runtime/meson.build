core_sources += files(
  'choice.c',
  'environment.c',
  'groups.c',
  'init.c',
  'modules.c',
  'run.c',
  'thread_team.c',
)

# The backends that are built in.
core_sources += files(
  '../../backends/serial/serial.c',
  '../../backends/threads/across.c',
  '../../backends/threads/router.c',
  '../../backends/threads/threads.c',
)
