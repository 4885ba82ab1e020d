analysis_sources += files(
  'base/keymap.c', 'base/paths.c', 'base/patterns.c', 'base/pool.c', 'base/processes.c', 'base/results.c',
  'base/tally.c',
  'causes/delays.c', 'causes/history.c',
  'replay/calls.c', 'replay/clocks.c', 'replay/collectives.c', 'replay/critical.c', 'replay/mail.c',
  'replay/messages.c', 'replay/records.c', 'replay/replay.c',
  'tables/clocks.c', 'tables/efficiency.c', 'tables/findings.c', 'tables/messages.c', 'tables/notes.c',
  'tables/path.c', 'tables/source.c', 'tables/waits.c',
)
