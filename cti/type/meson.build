core_sources += files(
  'bodies.c', 'constructors.c', 'describe.c', 'graph.c', 'layout.c', 'make.c', 'object.c', 'pack.c', 'plan.c',
  'pool.c', 'predefined.c', 'recipe.c', 'serialize.c', 'shape.c', 'walk.c', 'kernels/choose.c',
)

# Only these files are built for more than the baseline processor, and kernels/choose.c tests for each flag's feature.
kernel_flags = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_flags += {'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512bw', '-mavx512vl', '-mavx512vbmi']}
endif
foreach name, flags : kernel_flags
  core_archives += static_library(
    'cti-kernels-' + name,
    'kernels' / name + '.c',
    # A tight loop that straddles two fetch blocks can run at half speed.
    c_args: strict_args + flags + cc.get_supported_arguments('-falign-loops=32'),
    include_directories: source_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
