support_args = [
  '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
if get_option('b_sanitize').contains('thread')
  support_args += '-DTHREAD_SANITIZER'
endif

if meson.is_cross_build()
  support_args += '-DEMULATOR="qemu-@0@"'.format(host_machine.cpu_family())
endif

support = static_library(
  'support',
  'emulator.c', 'files.c', 'launch.c', 'run.c', 'sanitizers.c', 'tally.c', 'text.c',
  c_args: support_args,
  include_directories: source_include,
  dependencies: criterion,
)
support_dep = declare_dependency(
  link_whole: support,
  include_directories: source_include,
  dependencies: [criterion, system_deps],
)

test('support', executable('test-support', 'test_support.c', dependencies: support_dep), suite: 'unit')

# The arguments of a test that is written on checks.sh.
trees = [meson.project_source_root(), meson.project_build_root()]
