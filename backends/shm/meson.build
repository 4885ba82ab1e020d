# Holds no global state, so libcti and the pmix module each link a private copy.
shm_archive = static_library(
  'cti-shm',
  'copy.c', 'port.c', 'ring.c', 'segment.c',
  c_args: strict_args,
  include_directories: source_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
