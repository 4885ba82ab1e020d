if is_variable('make_trace')
  benchmark(
    'python',
    python,
    args: [files('compare.py'), cti_command, make_trace],
    env: {'PYTHONPATH': python_path},
    depends: python_package,
    suite: 'python',
    timeout: 0,
  )
endif
