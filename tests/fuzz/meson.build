foreach fuzzer : fuzzers
  name = 'fuzz-' + fuzzer['name']
  how = {'sources': fuzzer['sources'], 'dependencies': fuzzer['dependencies'], 'include_directories': source_include}
  if get_option('fuzzers')
    program = executable(name, link_args: '-fsanitize=fuzzer', kwargs: how)
    arguments = [program, meson.current_build_dir() / 'corpus' / fuzzer['name'], fuzzer.get('seeder', 'true')]
    test(fuzzer['name'], find_program('run.sh'), args: arguments + fuzzer.get('seeds', []), suite: 'fuzz', timeout: 0)
  else
    static_library(name, kwargs: how) # so that it is compiled and linted all the same
  endif
endforeach
