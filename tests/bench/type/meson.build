# The hand loops get all that the compiler can do for this machine.
hand_loops = static_library(
  'type-hand-loops',
  'hand.c',
  c_args: cc.get_supported_arguments('-O3', '-march=native'),
  include_directories: source_include,
  build_by_default: false,
)

# Two MPIs cannot share a process.
type_measurers = []
foreach flavour, mpi : mpi_flavours
  type_measurers += executable(
    'measure-' + flavour,
    'layouts.c', 'measure.c', mpi_mirror_source,
    link_with: hand_loops,
    dependencies: [core_internal_dep, mpi],
    build_by_default: false,
  )
endforeach

if type_measurers.length() > 0
  benchmark('datatypes', find_program('compare.py'), args: type_measurers, suite: 'type', timeout: 0)
endif
