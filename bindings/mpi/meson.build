mpi_layer_include = include_directories('include')
mpi_layer_lists = files('include/cti-mpi/covered.h', 'include/cti-mpi/unsupported.h')

aliases = custom_target(
  input: 'aliases.ld.in',
  output: 'aliases.ld',
  command: [cc.cmd_array(), '-E', '-P', '-x', 'c', '@INPUT@', '-o', '@OUTPUT@'],
  depend_files: mpi_layer_lists,
)

# The standard ABI has no symbol versions.
libcti_mpi = shared_library(
  'cti-mpi',
  'collective/call.c', 'collective/movement.c', 'collective/op.c', 'collective/reduction.c',
  'comm/cartesian.c', 'comm/comm.c', 'comm/derive.c', 'comm/dimensions.c', 'comm/group.c',
  'core/attribute.c', 'core/environment.c', 'core/error_code.c', 'core/error_handler.c', 'core/info.c', 'core/object.c',
  'core/old_names.c', 'core/unsupported.c',
  'message/buffered.c', 'message/completion.c', 'message/point_to_point.c', 'message/probe.c', 'message/request.c',
  'message/status.c',
  'type/buffer.c', 'type/constructors.c', 'type/datatype.c', 'type/layout.c', 'type/predefined.c',
  c_args: strict_args + ['-Wno-missing-field-initializers', '-fno-plt'],
  include_directories: mpi_layer_include,
  dependencies: cti_client_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: aliases.full_path(),
  link_depends: aliases,
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
mpi_layer_dep = declare_dependency(link_with: libcti_mpi, include_directories: mpi_layer_include)
meson.override_dependency('cti-mpi', mpi_layer_dep)
alias_target('mpi-layer', libcti_mpi)

# In a folder of its own, mpi.h hides no other MPI's.
install_subdir('include', strip_directory: true, install_dir: get_option('includedir') / 'cti-mpi')

# The installed wrappers find the rest relative to themselves. Those named -uninstalled work from the build tree.
prefix_from_here = '$here'
foreach level : get_option('bindir').split('/')
  prefix_from_here = prefix_from_here / '..'
endforeach
foreach name, language : {'cti-mpicc': ['CTI_CC', 'cc'], 'cti-mpicxx': ['CTI_CXX', 'c++']}
  compiler = {'VARIABLE': language[0], 'COMPILER': language[1]}
  configure_file(
    input: 'cti-mpicc.in',
    output: name,
    configuration: compiler + {
      'INCLUDE': prefix_from_here / get_option('includedir') / 'cti-mpi',
      'LIB': prefix_from_here / get_option('libdir'),
    },
    install_dir: get_option('bindir'),
  )
  configure_file(
    input: 'cti-mpicc.in',
    output: name + '-uninstalled',
    configuration: compiler + {'INCLUDE': meson.current_source_dir() / 'include', 'LIB': '$here'},
  )
endforeach

import('pkgconfig').generate(
  libcti_mpi,
  name: 'CTI MPI',
  filebase: 'cti-mpi',
  description: 'The part of MPI that tools use, on CTI',
  subdirs: 'cti-mpi',
  libraries: get_option('prefix') == '/usr' ? [] : '-Wl,-rpath,${libdir}',
)
