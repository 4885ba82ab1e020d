if not is_variable('cti_command')
  subdir_done()
endif

case_programs = {}
foreach flavour, mpi : mpi_flavours + {'cti': mpi_layer_dep}
  case_programs += {
    flavour: executable(
      'cases-' + flavour,
      'cases/collective.c', 'cases/comm.c', 'cases/environment.c', 'cases/error.c', 'cases/main.c', 'cases/message.c',
      'cases/request.c', 'cases/type.c',
      dependencies: mpi,
    ),
  }
endforeach

# The tests of an installation build it. This gives the linter its flags.
executable('mpi-consumer', '../install/mpi_consumer/ranks.c', dependencies: mpi_layer_dep, build_by_default: false)

test_layer = executable('test-mpi-layer', 'test_layer.c', dependencies: support_dep)
test('mpi-layer', test_layer, args: ['--filter', 'layer/*'], suite: 'program', depends: [cti_command, case_programs['cti']])

all_programs = backend_modules
foreach flavour, program : case_programs
  all_programs += program
endforeach
test(
  'mpi-layer-launched',
  test_layer,
  args: ['--jobs', '1', '--filter', 'launched/*'],
  suite: 'launch',
  depends: all_programs,
  is_parallel: false,
  timeout: 300,
)
