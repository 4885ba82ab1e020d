# The tests make their traces with those of the OTF2 reader.
if not yajl.found() or not otf2.found() or not meson.can_run_host_binaries()
  subdir_done()
endif

command_testing = static_library('command-testing', 'command.c', 'parse.c', 'written.c', dependencies: [criterion, command_dep])
command_test_deps = [declare_dependency(link_with: command_testing), command_dep] + otf2_test_deps

test(
  'command',
  executable(
    'test-command',
    'test_cluster.c', 'test_comm.c', 'test_diff.c', 'test_expected.c', 'test_findings.c',
    'test_groups.c', 'test_metrics.c',
    'test_names.c', 'test_phases.c',
    'test_output.c', 'test_profile.c', 'test_rules.c', 'test_scaling.c', 'test_text.c', 'test_tree.c', 'test_usage.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: command_test_deps,
  ),
  depends: [cti_command, man_page, bash_completion],
  suite: 'program',
  timeout: 240,
)

test(
  'command-launches',
  executable('test-command-launches', 'test_launches.c', dependencies: command_test_deps),
  depends: [cti_command] + backend_modules,
  suite: 'launch',
  timeout: 240,
)

if get_option('examples')
  test(
    'tutorial',
    executable('test-tutorial', 'test_tutorial.c', dependencies: command_test_deps),
    depends: [cti_command, demo_trace],
    suite: 'program',
    timeout: 120,
  )
endif
