otf2 = dependency('otf2', version: '>= 3.0', required: get_option('otf2'))
readers_deps = otf2.found() ? [otf2] : []

subdir('core')
subdir('otf2')
subdir('tau')
subdir('otf2_writer')

# Fuzzers link this to reach what libcti-readers hides.
readers_archive = static_library(
  'cti-readers-internal',
  readers_sources,
  # Without errno, rounding a clock correction is one instruction. Packing pairs of sums into vectors slows the decoder.
  c_args: strict_args + ['-fno-math-errno', '-fno-tree-slp-vectorize'],
  dependencies: [cti_client_dep, readers_deps],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
libcti_readers = shared_library(
  'cti-readers',
  link_whole: readers_archive,
  dependencies: [cti_client_dep, readers_deps],
  kwargs: public_library,
)
readers_dep = declare_dependency(link_with: libcti_readers, dependencies: [cti_dep, readers_deps])
