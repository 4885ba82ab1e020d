foreach name : ['abi', 'docs', 'headers', 'layers', 'symbols']
  test(
    name,
    find_program(name + '.sh'),
    args: trees,
    depends: [libcti, libcti_readers, libcti_analysis, libcti_static, libcti_readers_static, libcti_analysis_static, backend_modules,
              get_variable('libcti_query', [])],
    suite: 'source',
    timeout: 300,
  )
endforeach
