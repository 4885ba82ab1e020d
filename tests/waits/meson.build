if not is_variable('command_test_deps')
  subdir_done()
endif

# The benchmark uses these too.
waits_simulation = static_library('waits-simulation', 'archive.c', 'simulation.c', dependencies: [cti_client_dep, otf2])
waits_testing = static_library('waits-testing', 'traces.c', dependencies: [criterion, command_dep, otf2])
waits_test_deps = [declare_dependency(link_with: [waits_testing, waits_simulation])] + command_test_deps

test(
  'waits',
  executable(
    'test-waits',
    'test_causes.c', 'test_input.c', 'test_patterns.c', 'test_phases.c', 'test_real.c', 'test_tables.c', '../tau/samples.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: waits_test_deps,
  ),
  depends: cti_command,
  suite: 'program',
  timeout: 240,
)

test(
  'waits-launches',
  executable('test-waits-launches', 'test_launches.c', dependencies: waits_test_deps),
  depends: [cti_command] + backend_modules,
  suite: 'launch',
  timeout: 240,
)
