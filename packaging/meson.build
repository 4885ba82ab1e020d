# Headers, static libraries, and the three ways to depend on CTI: pkg-config, CMake and a Meson subproject.

install_subdir('../include/cti', install_dir: get_option('includedir'))
install_headers('../include/cti.h', otf2.found() ? '../include/otf2-cti.h' : [])

prelink = [
  find_program('prelink.sh'), '@OUTPUT@', find_program('objcopy'), cc.cmd_array(),
  cc.get_id() == 'gcc' ? '-flinker-output=nolto-rel' : [], # objcopy needs machine code, also under LTO
  '-Wl,--whole-archive', '@INPUT0@', '-Wl,--no-whole-archive', containers,
]
libcti_static = static_library(
  'cti',
  custom_target(input: core_archive, output: 'cti.o', command: prelink),
  install: true,
)
libcti_readers_static = static_library(
  'cti-readers',
  custom_target(input: readers_archive, output: 'cti-readers.o', command: prelink),
  install: true,
)
libcti_analysis_static = static_library(
  'cti-analysis',
  custom_target(input: analysis_archive, output: 'cti-analysis.o', command: prelink),
  install: true,
)

meson.override_dependency('cti', cti_dep, static: false)
meson.override_dependency('cti-readers', readers_dep, static: false)
meson.override_dependency('cti-analysis', analysis_dep, static: false)
static_dep = declare_dependency(
  link_with: libcti_static,
  include_directories: public_include,
  dependencies: system_deps,
)
meson.override_dependency('cti', static_dep, static: true)
static_dep = declare_dependency(link_with: libcti_readers_static, dependencies: [static_dep, readers_deps, readers_private_deps])
meson.override_dependency('cti-readers', static_dep, static: true)
static_dep = declare_dependency(link_with: libcti_analysis_static, dependencies: static_dep)
meson.override_dependency('cti-analysis', static_dep, static: true)

# As flags, so that users of the shared library need no package files of these.
readers_private_flags = ['-liberty'] + (expat.found() ? ['-lexpat'] : []) + (zlib.found() ? ['-lz'] : [])

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  libcti,
  name: 'CTI',
  filebase: 'cti',
  description: 'Collectives, datatypes and profile aggregation for performance tools, with or without MPI',
  libraries: get_option('prefix') == '/usr' ? [] : '-Wl,-rpath,${libdir}',
  libraries_private: system_deps,
  variables: {'moduledir': '${libdir}' / module_folder},
)
pkgconfig.generate(
  libcti_readers,
  name: 'CTI readers',
  filebase: 'cti-readers',
  description: 'Parallel readers of OTF2, TAU and Cube data, and OTF2 collectives over CTI',
  requires: [libcti, readers_deps],
  libraries_private: readers_private_flags,
)
pkgconfig.generate(
  libcti_analysis,
  name: 'CTI analysis',
  filebase: 'cti-analysis',
  description: 'Profiles, call trees, traffic and findings from traces, as tables',
  requires: libcti_readers,
)
if yajl.found()
  meson.override_dependency('cti-query', query_dep, static: false)
  pkgconfig.generate(
    libcti_query,
    name: 'CTI query',
    filebase: 'cti-query',
    description: 'The verbs of the cti command as calls, with Arrow tables as results',
    requires: libcti_analysis,
  )
endif

foreach name : ['cti-config.cmake', 'cti-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'MODULE_FOLDER': module_folder,
      'READERS_PRIVATE_FLAGS': ' '.join(readers_private_flags),
      'WITH_OTF2': otf2.found().to_string(),
    },
    format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake/cti',
  )
endforeach
