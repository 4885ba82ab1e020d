project('consumer', 'c')

foreach kind, static : {'': false, '_static': true}
  executable('sum' + kind, 'sum.c', dependencies: dependency('cti', static: static))
  executable('open' + kind, 'open.c', dependencies: dependency('cti-readers', static: static))
endforeach
