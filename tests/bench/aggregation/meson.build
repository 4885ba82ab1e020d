benchmark(
  'aggregation',
  executable('bench-aggregation', 'bench.c', dependencies: cti_client_dep, build_by_default: false),
  suite: 'aggregation',
  timeout: 0,
)
