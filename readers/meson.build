otf2 = dependency('otf2', version: '>= 3.0', required: get_option('otf2'))
readers_deps = otf2.found() ? [otf2] : []

# No public header needs these.
expat = dependency('expat', required: get_option('cube'))
zlib = dependency('zlib', required: get_option('zlib'))
libiberty = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
readers_private_deps = [libiberty] + (expat.found() ? [expat] : []) + (zlib.found() ? [zlib] : [])

subdir('core')
subdir('otf2')
subdir('tau')
subdir('cube')
subdir('otf2_writer')

# Fuzzers link this to reach what libcti-readers hides.
readers_archive = static_library(
  'cti-readers-internal',
  readers_sources,
  # Without errno, rounding a clock correction is one instruction. Packing pairs of sums into vectors slows the decoder.
  c_args: strict_args + ['-fno-math-errno', '-fno-tree-slp-vectorize'],
  dependencies: [cti_client_dep, readers_deps, readers_private_deps],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
libcti_readers = shared_library(
  'cti-readers',
  link_whole: readers_archive,
  dependencies: [cti_client_dep, readers_deps, readers_private_deps],
  # libotf2 keeps a pointer to this library's error handler.
  kwargs: public_library + {'link_args': [public_library['link_args'], '-Wl,-z,nodelete']},
)
readers_dep = declare_dependency(link_with: libcti_readers, dependencies: [cti_dep, readers_deps])
