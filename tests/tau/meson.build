# The Cube tests use these two as well.
reading_sources = files('reading.c')
fuzzing_sources = files('fuzzing.c')

test(
  'tau',
  executable(
    'test-tau',
    reading_sources, 'samples.c', 'test_profile_files.c', 'test_profile_sets.c', 'test_public_data.c', 'test_traces.c',
    c_args: '-DWITH_ZLIB=@0@'.format(zlib.found().to_int()),
    dependencies: [support_dep, readers_dep],
  ),
  suite: 'unit',
  timeout: 120,
)

tau_seeder = executable('seed-tau', 'seed.c', 'samples.c', include_directories: source_include, build_by_default: false)
foreach target : ['profile', 'trace']
  fuzzers += {
    'name': 'tau-' + target,
    'sources': files('fuzz_@0@.c'.format(target)) + fuzzing_sources,
    'dependencies': [readers_dep],
    'seeder': tau_seeder,
  }
endforeach
