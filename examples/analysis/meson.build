costliest_paths = executable('costliest_paths', 'costliest_paths.c', c_args: strict_args, dependencies: analysis_dep)
