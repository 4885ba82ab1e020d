# Modules do not link libcti. Each folder adds its own to the list.
backend_modules = []
backend_module = {
  'name_prefix': '',
  'c_args': strict_args,
  'include_directories': source_include,
  'gnu_symbol_visibility': 'hidden',
  'install': true,
  'install_dir': module_install_dir,
}

subdir('mpi')
subdir('pmix')
