if is_variable('cube_generator_dep') and is_variable('cti_command')
  benchmark(
    'cube',
    executable('bench-cube', 'cube.c', '../reader/measure.c', dependencies: cube_generator_dep, build_by_default: false),
    args: cti_command,
    suite: 'cube',
    timeout: 0,
  )
endif
