pmix = dependency('pmix', version: '>= 4.0', required: get_option('pmix'), include_type: 'system')
libfabric = dependency('libfabric', version: '>= 1.9', required: get_option('pmix'), include_type: 'system')
have_pmix = pmix.found() and libfabric.found()
if have_pmix
  backend_modules += shared_module(
    'cti-pmix',
    'client.c', 'detector.c', 'job.c', 'module.c',
    'ofi/endpoint.c', 'ofi/frames.c', 'ofi/peers.c', 'ofi/progress.c', 'ofi/provider.c', 'ofi/transfer.c',
    link_with: shm_archive,
    # libfabric takes a fifth of a second to load, so the module opens it only when it is needed.
    dependencies: [pmix, libfabric.partial_dependency(compile_args: true, includes: true), system_deps],
    kwargs: backend_module,
  )
endif
