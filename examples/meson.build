halo_exchange = executable('halo_exchange', 'halo_exchange.c', c_args: strict_args, dependencies: cti_dep)

mpi_host_examples = []
foreach flavour, mpi : mpi_flavours
  mpi_host_examples += executable('mpi_host-' + flavour, 'mpi_host.c', c_args: strict_args, dependencies: [cti_dep, mpi])
endforeach
message_events = executable('message_events', 'message_events.c', c_args: strict_args, dependencies: cti_dep)
