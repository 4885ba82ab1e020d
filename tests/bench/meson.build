subdir('type')
