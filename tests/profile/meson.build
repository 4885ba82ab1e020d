profile_checks = static_library('profile-checks', 'table.c', dependencies: [support_dep, core_internal_dep])

test(
  'profile',
  executable(
    'test-profile',
    'test_classify.c', 'test_cluster.c', 'test_histogram.c', 'test_model.c', 'test_monitor.c', 'test_statistics.c',
    'test_timers.c', 'test_view.c',
    link_with: profile_checks,
    dependencies: [support_dep, core_internal_dep],
  ),
  suite: 'unit',
  timeout: 120,
)

if is_variable('cti_command') and get_option('examples')
  test(
    'profile-programs',
    executable('test-profile-programs', 'test_programs.c', link_with: profile_checks, dependencies: [support_dep, core_internal_dep]),
    suite: 'program',
    depends: [cti_command, load_balancer, monitored_solver] + backend_modules,
    timeout: 120,
  )
endif
