subdir('type')
subdir('transport')
subdir('events')
subdir('reader')
subdir('aggregation')
foreach folder : ['cube', 'waits']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
