if not is_variable('waits_test_deps')
  subdir_done()
endif

test(
  'timeline',
  executable(
    'test-timeline',
    'sampled.c', 'test_counters.c', 'test_export.c', 'test_flows.c', 'test_perfetto.c', 'test_picture.c',
    'test_timeline.c', '../tau/samples.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: waits_test_deps,
  ),
  depends: cti_command,
  suite: 'program',
  timeout: 240,
)
