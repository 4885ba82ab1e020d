mpi_sources = files('channel.c', 'frames.c', 'lifetime.c', 'module.c', 'transfer.c')

# The MPIs that were found, by the name of their module. Their ABIs differ, so each gets its own.
mpi_flavours = {}
foreach flavour, packages : {'openmpi': ['ompi-c'], 'mpich': ['mpich', 'mvapich', 'mvapich2']}
  mpi = dependency(packages, required: get_option('mpi').disabled() ? get_option('mpi') : false, include_type: 'system')
  if mpi.found()
    mpi_flavours += {flavour: mpi}
    backend_modules += shared_module(
      'cti-mpi-' + flavour,
      mpi_sources,
      dependencies: [mpi, system_deps],
      kwargs: backend_module,
    )
  endif
endforeach
get_option('mpi').require(mpi_flavours != {}, error_message: 'pkg-config finds none of ompi-c, mpich and mvapich')

# This one calls whichever MPI of the standard ABI the host has loaded, so it needs only a header of that ABI.
if not get_option('mpi').disabled()
  standard_header = declare_dependency(include_directories: '../../bindings/mpi/include')
  backend_modules += shared_module(
    'cti-mpi-abi',
    mpi_sources,
    dependencies: [standard_header, system_deps],
    kwargs: backend_module,
  )
endif
