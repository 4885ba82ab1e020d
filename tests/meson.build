criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('support')
endif

# cti-conformance is installed, with or without Criterion.
subdir('conformance')
if not criterion.found()
  subdir_done()
endif

# A plain `meson test`, which `meson dist` also runs, leaves out the suites that install things.
add_test_setup('usual', exclude_suites: ['install', 'launchers'], is_default: true)

# Each folder adds its libFuzzer targets to this. docs/development.md describes it, and the suites.
fuzzers = []

subdir('core')
subdir('type')
subdir('recorder')
subdir('launchers')
subdir('otf2')
subdir('tau')
subdir('profile')
subdir('command')
subdir('cube')
subdir('large')
subdir('analysis')
subdir('waits')
subdir('report')
subdir('timeline')
subdir('mpi')
subdir('python')
subdir('source')
subdir('install')
subdir('bench')
subdir('fuzz')
