if not expat.found() or not zlib.found()
  subdir_done()
endif

# The generator needs no Criterion, so the benchmark and the fuzzer use it too.
cube_generator_dep = declare_dependency(
  link_with: static_library('cube-generator', 'generate.c', include_directories: source_include, dependencies: zlib),
  include_directories: source_include,
  dependencies: zlib,
)

test(
  'cube',
  executable(
    'test-cube',
    reading_sources, 'cubes.c', 'test_damage.c', 'test_values.c',
    c_args: '-DWITH_ZLIB=1',
    dependencies: [support_dep, readers_dep, cube_generator_dep],
  ),
  suite: 'unit',
  timeout: 120,
)

if is_variable('command_test_deps')
  test(
    'cube-command',
    executable('test-cube-command', 'test_command.c', dependencies: command_test_deps + cube_generator_dep),
    depends: cti_command,
    suite: 'program',
    timeout: 240,
  )
endif

fuzzers += {
  'name': 'cube',
  'sources': files('fuzz_cube.c') + fuzzing_sources,
  'dependencies': [readers_dep],
  'seeder': executable('seed-cube', 'seed.c', dependencies: cube_generator_dep, build_by_default: false),
}
