# The MPIs that were found, by the name of their module. Their ABIs differ, so each gets its own.
mpi_flavours = {}
foreach flavour, package : {'openmpi': 'ompi-c', 'mpich': 'mpich'}
  mpi = dependency(package, required: get_option('mpi').disabled() ? get_option('mpi') : false, include_type: 'system')
  if mpi.found()
    mpi_flavours += {flavour: mpi}
    backend_modules += shared_module(
      'cti-mpi-' + flavour,
      'channel.c', 'frames.c', 'lifetime.c', 'module.c', 'transfer.c',
      dependencies: [mpi, system_deps],
      kwargs: backend_module,
    )
  endif
endforeach
get_option('mpi').require(mpi_flavours != {}, error_message: 'pkg-config finds neither ompi-c nor mpich')
