# These make their inputs as the command's tests do.
if not is_variable('command_test_deps')
  subdir_done()
endif

test(
  'analysis',
  executable('test-analysis', 'test_api.c', 'test_decimal.c', dependencies: command_test_deps),
  depends: get_variable('costliest_paths', []),
  suite: 'program',
  timeout: 120,
)
