if is_variable('waits_simulation')
  benchmark(
    'export',
    executable(
      'bench-export',
      'export.c', '../reader/measure.c',
      link_with: waits_simulation,
      dependencies: otf2_tools_dep,
      build_by_default: false,
    ),
    args: [cti_command],
    suite: 'export',
    timeout: 0,
  )
endif
