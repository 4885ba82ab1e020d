subdir('mpi')
subdir('pmix')
