subdir('type')
subdir('transport')
subdir('events')
