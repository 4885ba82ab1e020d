if not is_variable('waits_test_deps')
  subdir_done()
endif

test(
  'report',
  executable('test-report', 'inputs.c', 'test_data.c', dependencies: waits_test_deps),
  suite: 'program',
  depends: cti_command,
  timeout: 120,
)
test(
  'report-page',
  executable(
    'test-report-page',
    'browser.c', 'chromium.c', 'firefox.c', 'inputs.c', 'test_page.c', '../timeline/sampled.c',
    dependencies: waits_test_deps,
  ),
  suite: 'launch',
  depends: [cti_command, backend_modules],
  timeout: 240,
)
