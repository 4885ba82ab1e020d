package_files = [
  '__init__.py', '__main__.py', '_column.py', '_display.py', '_errors.py', '_job.py', '_native.pyi', '_options.py',
  '_query.py', '_report.py', '_run.py', '_stream.py', '_table.py', 'py.typed',
]

# A wheel's binaries hold all of CTI, so that they need no libcti and clash with none.
whole_cti = {
  'objects': [],
  'dependencies': [readers_deps, readers_private_deps, yajl, system_deps],
}
foreach archive : [core_archive, readers_archive, analysis_archive, command_archive]
  whole_cti += {'objects': [whole_cti['objects'], archive.extract_all_objects(recursive: true)]}
endforeach

exports = meson.current_source_dir() / '../native/exports.map'
python_package = [
  python.extension_module(
    '_native',
    native_sources,
    objects: for_wheel ? whole_cti['objects'] : [],
    dependencies: [
      for_wheel ? whole_cti['dependencies'] : query_dep,
      python.dependency(include_type: 'system'),
    ],
    c_args: strict_args,
    include_directories: source_include,
    link_args: '-Wl,--version-script=' + exports,
    link_depends: exports,
    build_by_default: for_wheel,
    install: for_wheel,
    subdir: 'cti',
  ),
]

if for_wheel
  python.install_sources(package_files, subdir: 'cti')
  executable(
    'command',
    meson.project_source_root() / 'tools/main.c',
    include_directories: source_include,
    install: true,
    install_dir: python.get_install_dir() / 'cti',
    kwargs: whole_cti,
  )
else
  # With these, the folder above this one in the build can be put on PYTHONPATH.
  foreach file : package_files
    python_package += import('fs').copyfile(file)
  endforeach
  python_path = meson.current_build_dir() / '..'
  alias_target('python', python_package)
endif
