# git comes last, when ccache has the objects of archive.
foreach name : ['archive', 'python', 'minimal', 'git']
  test(name, find_program(name + '.sh'), args: trees, suite: 'install', timeout: 900)
endforeach
