subdir('type')
subdir('transport')
subdir('events')
subdir('reader')
