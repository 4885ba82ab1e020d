project(
  'cti',
  'c',
  version: '0.2.0',
  meson_version: '>= 1.0',
  default_options: [
    'c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'b_ndebug=true', 'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', language: 'c')

if get_option('b_sanitize') != 'none'
  # A sanitizer's checks keep some loops from being unrolled or vectorised as they ask.
  add_project_arguments('-DCTI_SANITIZED', cc.get_supported_arguments('-Wno-pass-failed'), language: 'c')
endif
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# Everything but the tests is held to these.
strict_args = cc.get_supported_arguments(
  '-Wpedantic', '-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wcast-qual',
  '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings',
)

public_include = include_directories('include')
source_include = include_directories('.', 'include')
system_deps = [dependency('threads'), dependency('dl'), cc.find_library('m')]

# Where modules are installed, beside libcti. In the build tree they are in the folders of backends/.
module_folder = 'cti'

# A wheel holds the Python package and the modules, and nothing else is installed.
for_wheel = get_option('wheel')
module_install_dir = get_option('libdir') / module_folder
if for_wheel
  python = import('python').find_installation(pure: false)
  module_install_dir = python.get_install_dir() / 'cti' / module_folder
endif

# Installed files find each other by relative paths, so that an installation can be moved.
program_rpath = '$ORIGIN'
foreach level : get_option('bindir').split('/')
  program_rpath = program_rpath / '..'
endforeach
program_rpath = program_rpath / get_option('libdir')

exports = meson.current_source_dir() / 'packaging/exports.map'
public_library = {
  'version': meson.project_version(),
  'link_args': '-Wl,--version-script=' + exports,
  'link_depends': exports,
  'install': not for_wheel,
  'install_rpath': '$ORIGIN',
}

subdir('backends/shm')
subdir('cti')

libcti = shared_library('cti', link_whole: core_archive, dependencies: system_deps, kwargs: public_library)
cti_dep = declare_dependency(link_with: libcti, include_directories: public_include)

# For the other libraries and the command: the public API, and the containers of cti/base.
cti_client_dep = declare_dependency(
  link_with: [libcti, containers],
  include_directories: source_include,
  dependencies: system_deps,
)

subdir('backends')
subdir('readers')
subdir('analysis')
subdir('tools')
subdir('bindings/python')
if for_wheel
  subdir_done()
endif
subdir('bindings/mpi')
subdir('packaging')

if yajl.found()
  alias_target('command', cti_command, backend_modules) # all that `./dev run` needs
endif

if not meson.is_subproject()
  if get_option('examples')
    subdir('examples')
  endif
  subdir('tests')
endif

summary(
  {
    'cti command': yajl.found(),
    'OTF2 reader': otf2.found(),
    'Cube reader': expat.found(),
    'compressed input': zlib.found(),
    'pmix backend': have_pmix,
    'mpi backend': mpi_flavours != {} ? mpi_flavours.keys() : false,
  },
  bool_yn: true,
  list_sep: ', ',
)
