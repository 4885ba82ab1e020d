if not have_pmix or 'openmpi' not in mpi_flavours
  subdir_done()
endif

measure_programs = [executable('measure-cti', 'measure.c', 'over_cti.c', dependencies: cti_dep, build_by_default: false)]
mpis = mpi_flavours
if is_variable('cti_command')
  mpis += {'layer': mpi_layer_dep}
  measure_programs += cti_command
endif
foreach flavour, mpi : mpis
  measure_programs += executable(
    'measure-' + flavour,
    'measure.c', 'over_mpi.c',
    dependencies: mpi,
    build_by_default: false,
  )
endforeach

# For one row: ninja -C build bench-transport && tests/bench/transport/compare.py build/tests/bench/transport ROW
alias_target('bench-transport', measure_programs, backend_modules)
benchmark(
  'transport',
  find_program('compare.py'),
  args: meson.current_build_dir(),
  depends: [measure_programs, backend_modules],
  suite: 'transport',
  timeout: 0,
)
