scenario = executable(
  'scenario',
  'ranks/faults.c', 'ranks/main.c', 'ranks/pmix_calls.c', 'ranks/promises.c',
  include_directories: source_include,
  dependencies: [cti_dep, system_deps],
  export_dynamic: true,
)
backend_programs = [scenario, backend_modules, get_variable('conformance', [])]
launched_programs = [
  backend_programs,
  executable('interpreter', 'interpreter.c', dependencies: system_deps),
  executable('guest-layer', 'guest.c', dependencies: [cti_dep, mpi_layer_dep]),
  get_variable('cti_command', []),
  get_variable('demo_trace', []),
  get_variable('mpi_host_examples', []),
]
foreach flavour, mpi : mpi_flavours
  launched_programs += executable('host-' + flavour, 'host.c', dependencies: [cti_dep, mpi], export_dynamic: true)
  launched_programs += shared_module('guest-' + flavour, 'guest.c', name_prefix: '', dependencies: [cti_dep, mpi])
endforeach

test_launchers = executable(
  'test-launchers',
  'site.c', 'test_fabric.c', 'test_faults.c', 'test_hosts.c', 'test_refusals.c', 'test_run.c', 'test_sanitized.c',
  'test_scripts.c', 'test_sites.c',
  c_args: '-Wno-missing-field-initializers',
  dependencies: support_dep,
)
test(
  'launchers',
  test_launchers,
  args: ['--jobs', '3', '--filter', '!(slow_*|sanitized/*|run/*)'],
  suite: 'launch',
  depends: launched_programs,
  is_parallel: false,
  timeout: 600,
)
test(
  'cti-run',
  test_launchers,
  args: ['--jobs', '3', '--filter', 'run/*'],
  suite: 'program',
  depends: [backend_programs, get_variable('cti_command', []), get_variable('demo_trace', [])],
  timeout: 300,
)
test(
  'sanitized-backends',
  test_launchers,
  args: ['--jobs', '2', '--filter', 'sanitized/*'],
  suite: 'backends',
  depends: backend_programs,
  is_parallel: false,
  timeout: 600,
)
test(
  'launchers-slow',
  test_launchers,
  args: ['--jobs', '1', '--filter', 'slow_*'],
  suite: 'launchers',
  depends: launched_programs,
  is_parallel: false,
  timeout: 1800,
)
