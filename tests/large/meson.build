if not otf2.found()
  subdir_done()
endif

# The generator needs no Criterion, so the benchmark uses it too.
large_generator_dep = declare_dependency(
  link_with: static_library('large-generator', 'generate.c', dependencies: otf2_tools_dep),
  dependencies: otf2_tools_dep,
)

if is_variable('command_test_deps')
  test(
    'large',
    executable('test-large', 'test_large.c', dependencies: command_test_deps + large_generator_dep),
    depends: cti_command,
    suite: 'launch',
    timeout: 240,
  )
endif
