recorder_tests = executable(
  'test-recorder',
  'team.c', 'test_clocks.c', 'test_recorder.c',
  dependencies: [support_dep, cti_dep],
)
test('recorder', recorder_tests, suite: 'unit', timeout: 120)

if otf2.found()
  test(
    'recorder-archive',
    executable('test-recorder-archive', 'team.c', 'test_archive.c', dependencies: [support_dep, readers_dep]),
    suite: 'program',
    depends: get_variable('cti_command', []),
    timeout: 120,
  )
endif

if get_option('examples')
  test(
    'event-experiments',
    executable('test-event-experiments', 'test_experiments.c', dependencies: support_dep),
    suite: 'program',
    depends: [message_events, backend_modules],
    timeout: 120,
  )
endif
