yajl = dependency('yajl', required: get_option('tools'))
if not yajl.found()
  subdir_done()
endif

command_sources = files(
  'profile_tables/members.c',
  'profile_tables/options.c',
  'profile_tables/summary.c',
  'profile_tables/tables.c',
  'analysis/callcount.c',
  'analysis/callpaths.c',
  'analysis/calltree.c',
  'analysis/changes.c',
  'analysis/flat.c',
  'analysis/load.c',
  'analysis/merge.c',
  'analysis/pairing.c',
  'analysis/traffic.c',
  'analysis/trie.c',
  'cli/arguments.c',
  'cli/faults.c',
  'cli/filter.c',
  'cli/help.c',
  'cli/input.c',
  'cli/instant.c',
  'cli/launch.c',
  'cli/notice.c',
  'cli/option.c',
  'cli/output.c',
  'cli/relay.c',
  'cli/result.c',
  'cli/shared.c',
  'monitor/lines.c',
  'monitor/rounds.c',
  'monitor/screen.c',
  'print/csv.c',
  'print/document.c',
  'print/grid.c',
  'print/json.c',
  'print/text.c',
  'print/units.c',
  'verbs/backends.c',
  'verbs/classify.c',
  'verbs/cluster.c',
  'verbs/comm.c',
  'verbs/comm_matrix.c',
  'verbs/diff.c',
  'verbs/export.c',
  'verbs/hist.c',
  'verbs/info.c',
  'verbs/list.c',
  'verbs/monitor.c',
  'verbs/profile.c',
  'verbs/profile_findings.c',
  'verbs/profile_locations.c',
  'verbs/profile_summary.c',
  'verbs/profile_user_events.c',
  'verbs/tree.c',
)
subdir('report')
command_deps = [cti_client_dep, readers_dep, yajl]

# All but main, for the command, its manual and unit tests.
command_archive = static_library('cti-command', command_sources, c_args: strict_args, dependencies: command_deps)
command_dep = declare_dependency(link_with: command_archive, dependencies: command_deps)

cti_command = executable(
  'cti',
  'main.c',
  c_args: strict_args,
  dependencies: command_dep,
  install: true,
  install_rpath: program_rpath,
)

if meson.can_run_host_binaries()
  subdir('manual')
endif
