core_sources += files(
  'constructors.c', 'layout.c', 'make.c', 'object.c', 'pack.c', 'pool.c', 'predefined.c', 'recipe.c', 'shape.c',
  'walk.c',
)
