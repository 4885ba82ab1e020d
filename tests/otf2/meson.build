if not otf2.found()
  subdir_done()
endif

# Neither the generator nor the baseline needs Criterion, so the benchmark and the fuzzer use them too.
otf2_tools = static_library(
  'otf2-tools',
  'baseline.c', 'big_endian.c', 'generate.c', 'write_events.c', 'write_other_kinds.c',
  dependencies: [cti_client_dep, otf2],
)
otf2_tools_dep = declare_dependency(link_with: otf2_tools, dependencies: [cti_client_dep, otf2])

otf2_reading = static_library('otf2-reading', 'reading.c', 'script.c', dependencies: [criterion, otf2_tools_dep])
otf2_test_deps = [declare_dependency(link_with: otf2_reading), support_dep, otf2_tools_dep, readers_dep]

test(
  'reader',
  executable(
    'test-reader',
    'test_calls.c', 'test_damage.c', 'test_decoders.c', 'test_ranks.c', 'test_reader.c', 'test_real.c',
    c_args: '-Wno-missing-field-initializers',
    dependencies: otf2_test_deps,
  ),
  suite: 'unit',
  timeout: 240,
)
