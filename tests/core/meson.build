test(
  'core',
  executable(
    'test-core',
    'test_backlog.c', 'test_containers.c', 'test_faults.c', 'test_kernels.c', 'test_runtime.c', 'test_shm.c',
    'test_tree.c', 'test_waits.c',
    dependencies: [support_dep, core_internal_dep],
  ),
  suite: 'unit',
  timeout: 120,
)
