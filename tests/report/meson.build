if not is_variable('cti_command')
  subdir_done()
endif

report_inputs = files('inputs.c', '../tau/samples.c')

test(
  'report',
  executable('test-report', 'test_data.c', report_inputs, dependencies: [support_dep, yajl]),
  suite: 'program',
  depends: cti_command,
  timeout: 120,
)
test(
  'report-page',
  executable(
    'test-report-page',
    'browser.c', 'test_page.c', report_inputs,
    c_args: otf2.found() ? ['-DHAVE_OTF2'] : [],
    dependencies: [support_dep, yajl],
  ),
  suite: 'launch',
  depends: [cti_command, backend_modules],
  timeout: 240,
)
