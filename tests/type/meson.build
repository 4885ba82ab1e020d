type_samples = static_library('type-samples', 'model.c', 'sample.c', include_directories: source_include)
type_checks = static_library(
  'type-checks',
  'check.c', 'test_cases.c', 'test_random.c',
  include_directories: source_include,
  dependencies: criterion,
)
type_test = {'link_whole': type_checks, 'link_with': type_samples, 'dependencies': [support_dep, core_internal_dep]}

test(
  'type',
  executable('test-type', 'test_errors.c', 'test_serialize.c', kwargs: type_test),
  suite: 'unit',
  timeout: 120,
)

# The same checks on the source of the AVX-512 kernels, with each intrinsic modelled, for machines that lack them.
test(
  'type-avx512-model',
  executable(
    'test-type-avx512-model',
    'avx512_model/choose.c', meson.project_source_root() / 'cti/type/kernels/avx512.c',
    include_directories: 'avx512_model',
    kwargs: type_test,
  ),
  suite: 'unit',
  timeout: 120,
)

test('handles-in-c++', find_program('handles.sh'), args: trees, suite: 'source')

if get_option('examples')
  test(
    'type-example',
    executable('test-type-example', 'test_example.c', dependencies: support_dep),
    depends: [halo_exchange, backend_modules],
    suite: 'program',
    timeout: 120,
  )
endif

mpi_mirror_source = files('mirror.c')
if 'openmpi' in mpi_flavours
  test(
    'type-second-opinion',
    executable(
      'second-opinion',
      'second_opinion.c', mpi_mirror_source,
      link_with: type_samples,
      dependencies: [core_internal_dep, mpi_flavours['openmpi']],
    ),
    env: {'OMPI_MCA_ess_singleton_isolated': '1', 'OMPI_MCA_btl': 'self', 'OMPI_MCA_pml': 'ob1'},
    suite: 'launch',
    timeout: 120,
  )
endif

fuzzers += {
  'name': 'type',
  'sources': files('fuzz_deserialize.c'),
  'dependencies': [core_internal_dep],
  'seeder': executable('type-fuzz-seeds', 'fuzz_seeds.c', link_with: type_samples, dependencies: core_internal_dep),
}
