# Containers hold no global state, so each library and program links a private copy.
containers = static_library(
  'cti-containers',
  'base/array.c', 'base/bytes.c', 'base/map.c', 'base/names.c', 'base/nearest.c',
  c_args: strict_args,
  include_directories: source_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Each folder adds to these.
core_sources = files('base/clock.c', 'base/error.c', 'base/log.c')
core_archives = [containers, shm_archive]

subdir('type')
subdir('event')
subdir('p2p')
subdir('coll')
subdir('runtime')
subdir('profile')
subdir('monitor')
subdir('recorder')

# The reductions' loops are marked as safe to vectorise. Not every one can be, as on long double.
simd_loop_args = cc.get_supported_arguments('-fopenmp-simd', '-Wno-pass-failed')

# Unit tests link this to reach what libcti hides.
core_archive = static_library(
  'cti-core',
  core_sources,
  c_args: strict_args + simd_loop_args + ['-DCTI_VERSION_TEXT="@0@"'.format(meson.project_version())],
  include_directories: source_include,
  link_whole: core_archives,
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_internal_dep = declare_dependency(
  link_with: core_archive,
  include_directories: source_include,
  dependencies: system_deps,
)
