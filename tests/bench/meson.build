subdir('type')
subdir('transport')
