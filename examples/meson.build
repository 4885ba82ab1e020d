halo_exchange = executable('halo_exchange', 'halo_exchange.c', c_args: strict_args, dependencies: cti_dep)

mpi_host_examples = []
foreach flavour, mpi : mpi_flavours
  mpi_host_examples += executable('mpi_host-' + flavour, 'mpi_host.c', c_args: strict_args, dependencies: [cti_dep, mpi])
endforeach
message_events = executable('message_events', 'message_events.c', c_args: strict_args, dependencies: cti_dep)
longest_call = executable('longest_call', 'longest_call.c', c_args: strict_args, dependencies: readers_dep)
if otf2.found()
  demo_trace = executable('demo_trace', 'demo_trace.c', c_args: strict_args, dependencies: readers_dep)
endif
load_balancer = executable('load_balancer', 'load_balancer.c', c_args: strict_args, dependencies: cti_dep)
monitored_solver = executable('monitored_solver', 'monitored_solver.c', c_args: strict_args, dependencies: cti_dep)
subdir('analysis')
subdir('recovery')
