foreach name : ['archive', 'git', 'minimal', 'python']
  test(name, find_program(name + '.sh'), args: trees, suite: 'install', timeout: 900)
endforeach
