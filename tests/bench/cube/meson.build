if is_variable('cube_generator_dep') and is_variable('cti_command')
  bench_cube = executable(
    'bench-cube',
    'cube.c', '../reader/measure.c',
    dependencies: cube_generator_dep,
    build_by_default: false,
  )
  foreach form : ['plain', 'compressed']
    benchmark('cube-' + form, bench_cube, args: [cti_command, form], suite: 'cube', timeout: 0)
  endforeach
endif
