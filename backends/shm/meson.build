# Holds no global state, so libcti, the pmix module and the command each link a private copy.
shm_archive = static_library(
  'cti-shm',
  'arrival.c', 'copy.c', 'memory.c', 'port.c', 'ring.c', 'table.c',
  c_args: strict_args,
  include_directories: source_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
