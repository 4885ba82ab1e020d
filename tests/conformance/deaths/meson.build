survive = static_library('survive', 'survive.c', include_directories: source_include, dependencies: cti_dep)
killed = executable('killed', 'killed.c', link_with: survive, dependencies: cti_dep)
test_deaths = executable('test-deaths', 'test_deaths.c', link_with: survive, dependencies: [support_dep, cti_dep])

foreach part, suite : {'simulated': 'program', 'killed': 'launch'}
  test(
    'deaths-' + part,
    test_deaths,
    args: ['--jobs', '1', '--filter', part + '/*'],
    suite: suite,
    depends: [chaos_module, killed, backend_modules, get_variable('cti_command', []), get_variable('surviving_profile', [])],
    timeout: 300,
  )
endforeach
