if otf2.found() and is_variable('cti_command')
  baseline = executable('bench-baseline', 'baseline.c', dependencies: otf2_tools_dep, build_by_default: false)
  benchmark(
    'reader',
    executable('bench-reader', 'reader.c', 'measure.c', dependencies: otf2_tools_dep, build_by_default: false),
    args: [cti_command, baseline, files('record-hpcc.sh')],
    suite: 'reader',
    timeout: 0,
  )
endif
