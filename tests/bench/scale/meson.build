if is_variable('cube_generator_dep') and is_variable('cti_command')
  benchmark(
    'scale',
    executable('bench-scale', 'scale.c', '../reader/measure.c', dependencies: cube_generator_dep, build_by_default: false),
    args: [cti_command],
    suite: 'scale',
    timeout: 0,
  )
endif
