manual_writer = executable(
  'cti-manual',
  'completion.c', 'main.c', 'page.c',
  c_args: strict_args,
  dependencies: command_dep,
)

man_page = custom_target(
  output: 'cti.1',
  command: [manual_writer, 'page'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

bash_completion = custom_target(
  output: 'cti',
  command: [manual_writer, 'completion'],
  capture: true,
  install: true,
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
