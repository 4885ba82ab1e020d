if not otf2.found() or not is_variable('cti_command')
  subdir_done()
endif

test(
  'query',
  executable('test-query', 'test_query.c', '../timeline/sampled.c', dependencies: [otf2_test_deps, query_dep]),
  suite: 'unit',
  timeout: 120,
)

if not have_python or not get_option('examples')
  subdir_done()
endif

make_trace = executable('make-trace', 'make_trace.c', dependencies: otf2_tools_dep, build_by_default: false)
foreach name : ['system', 'arrow']
  test(
    'python-' + name,
    find_program('run.sh'),
    args: [name, python.full_path(), meson.project_build_root()],
    depends: [python_package, cti_command, demo_trace, make_trace, backend_modules],
    suite: 'python',
    timeout: 900,
  )
endforeach
