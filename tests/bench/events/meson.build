event_cores = []
foreach name, flags : {'without-hooks': ['-DCTI_WITHOUT_EVENTS'], 'with-hooks': []}
  event_cores += shared_module(
    name,
    'pingpong.c', core_sources,
    c_args: flags + simd_loop_args + ['-DCTI_VERSION_TEXT="@0@"'.format(meson.project_version())],
    include_directories: source_include,
    link_whole: core_archives,
    dependencies: system_deps,
    gnu_symbol_visibility: 'hidden',
    build_by_default: false,
  )
endforeach

benchmark(
  'events',
  executable('bench-events', 'main.c', include_directories: source_include, dependencies: system_deps,
             build_by_default: false),
  args: event_cores,
  suite: 'events',
  timeout: 0,
)
