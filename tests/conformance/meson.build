conformance_cases = static_library(
  'conformance-cases',
  'check.c', 'data.c', 'layout.c', 'suite.c',
  'cases/argument.c', 'cases/blob.c', 'cases/collective.c', 'cases/event.c', 'cases/group.c', 'cases/handle.c',
  'cases/huge.c', 'cases/message.c', 'cases/mismatch.c', 'cases/nonblocking.c', 'cases/operator.c',
  'cases/reduce.c', 'cases/reduce_forms.c', 'cases/request.c', 'cases/traffic.c', 'cases/typed.c', 'cases/uneven.c',
  c_args: strict_args,
  dependencies: cti_dep,
)
conformance = executable(
  'cti-conformance',
  'main.c',
  c_args: strict_args,
  link_with: conformance_cases,
  dependencies: cti_dep,
  install: true,
  install_rpath: program_rpath,
)

if not criterion.found()
  subdir_done()
endif

test(
  'absent-rank',
  executable('test-absent-rank', 'test_absent_rank.c', dependencies: [support_dep, cti_dep]),
  suite: 'unit',
)

subdir('chaos')
subdir('deaths')
test(
  'chaos',
  executable('test-chaos', 'test_chaos.c', link_with: conformance_cases, dependencies: [support_dep, cti_dep]),
  suite: 'program',
  depends: chaos_module,
  timeout: 300,
)

matrix = executable('test-matrix', 'test_matrix.c', dependencies: support_dep)
foreach part, suite : {'threads': 'unit', 'local': 'program', 'large': 'launch', 'launched': 'launch'}
  test(
    'conformance-' + part,
    matrix,
    args: ['--jobs', '1', '--filter', part + '/*'],
    suite: suite,
    depends: [conformance, backend_modules],
    timeout: 600,
  )
endforeach
