surviving_profile = executable('surviving_profile', 'surviving_profile.c', c_args: strict_args, dependencies: cti_dep)
