core_sources += files(
  'choice.c',
  'crew.c',
  'groups.c',
  'init.c',
  'modules.c',
  'run.c',
  'surroundings.c',
)

# The backends that are built in.
core_sources += files(
  '../../backends/serial/serial.c',
  '../../backends/threads/bridge.c',
  '../../backends/threads/router.c',
  '../../backends/threads/threads.c',
)
