# In a folder of its own, which the tests name in CTI_BACKEND_PATH.
chaos_module = shared_module(
  'cti-chaos',
  'chaos.c',
  name_prefix: '',
  c_args: strict_args,
  include_directories: source_include,
  dependencies: dependency('threads'),
)
