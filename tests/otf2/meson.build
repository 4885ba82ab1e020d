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

otf2_reading = static_library(
  'otf2-reading',
  'described.c', 'reading.c', 'script.c',
  dependencies: [criterion, otf2_tools_dep],
)
otf2_test_deps = [declare_dependency(link_with: otf2_reading), support_dep, otf2_tools_dep, readers_dep]

test(
  'reader',
  executable(
    'test-reader',
    'test_calls.c', 'test_clocks.c', 'test_damage.c', 'test_decoders.c', 'test_error_handler.c', 'test_hosts.c',
    'test_messages.c', 'test_pauses.c', 'test_ranks.c', 'test_reader.c', 'test_real.c', 'test_samples.c',
    'test_tasks.c', 'test_warnings.c',
    c_args: ['-Wno-missing-field-initializers', '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1)],
    dependencies: otf2_test_deps,
  ),
  suite: 'unit',
  timeout: 240,
)

programs = get_option('examples') ? [demo_trace, longest_call] : []
if is_variable('cti_command')
  programs += cti_command
endif

# A program of OTF2's test suite, which is written against CTI. It is built as it is, where it is at hand.
reference = meson.project_source_root() / '..' / 'shared' / 'reference'
if import('fs').exists(reference / 'otf2_parallel_reader.c')
  programs += executable(
    'otf2_parallel_reader',
    reference / 'otf2_parallel_reader.c',
    c_args: ['-w', '-I' + reference / 'include'],
    dependencies: [readers_dep, system_deps],
  )
endif

test(
  'reader-programs',
  executable('test-reader-programs', 'test_programs.c', dependencies: otf2_test_deps),
  suite: 'launch',
  depends: programs + backend_modules,
  timeout: 240,
)

fuzzers += {
  'name': 'otf2',
  'sources': files('fuzz_otf2.c'),
  'dependencies': [declare_dependency(link_with: readers_archive), otf2_tools_dep],
  'seeder': executable('fuzz-otf2-seeds', 'fuzz_seeds.c', dependencies: otf2_tools_dep),
}

fuzzers += {
  'name': 'otf2-definitions',
  'sources': files('fuzz_definitions.c'),
  'dependencies': [declare_dependency(link_with: readers_archive), otf2_tools_dep],
  'seeder': executable('fuzz-otf2-definitions-seeds', 'fuzz_definitions_seeds.c', dependencies: otf2_tools_dep),
}
