if is_variable('large_generator_dep') and is_variable('cti_command')
  benchmark(
    'memory',
    executable(
      'bench-memory',
      'memory.c', '../reader/measure.c',
      dependencies: large_generator_dep,
      build_by_default: false,
    ),
    args: [cti_command],
    suite: 'memory',
    timeout: 0,
  )
endif
