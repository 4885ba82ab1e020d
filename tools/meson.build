yajl = dependency('yajl', required: get_option('tools'))
if not yajl.found()
  subdir_done()
endif

command_sources = files(
  'cli/arguments.c',
  'cli/help.c',
  'cli/input.c',
  'cli/launch.c',
  'cli/notice.c',
  'cli/option.c',
  'cli/output.c',
  'cli/result.c',
  'cli/shared.c',
  'monitor/lines.c',
  'monitor/rounds.c',
  'monitor/screen.c',
  'print/csv.c',
  'print/document.c',
  'print/grid.c',
  'print/json.c',
  'print/table.c',
  'print/text.c',
  'query/options.c',
  'query/query.c',
  'query/transcript.c',
  'verbs/backends.c',
  'verbs/classify.c',
  'verbs/cluster.c',
  'verbs/comm.c',
  'verbs/comm_matrix.c',
  'verbs/counters.c',
  'verbs/diff.c',
  'verbs/efficiency.c',
  'verbs/export.c',
  'verbs/groups.c',
  'verbs/hist.c',
  'verbs/info.c',
  'verbs/matching.c',
  'verbs/list.c',
  'verbs/monitor.c',
  'verbs/path.c',
  'verbs/profile.c',
  'verbs/scaling.c',
  'verbs/several.c',
  'verbs/timeline.c',
  'verbs/timeline_map.c',
  'verbs/tree.c',
  'verbs/waits.c',
  'verbs/waits_common.c',
)
subdir('export')
subdir('report')
subdir('run')
command_deps = [cti_client_dep, analysis_dep, declare_dependency(link_with: [analysis_base, shm_archive]), yajl]

# All but main, for the command, its manual, libcti-query and unit tests.
command_archive = static_library(
  'cti-command',
  command_sources,
  c_args: strict_args,
  dependencies: command_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
command_dep = declare_dependency(link_with: command_archive, dependencies: command_deps)

libcti_query = shared_library('cti-query', link_whole: command_archive, dependencies: command_deps, kwargs: public_library)
query_dep = declare_dependency(link_with: libcti_query, dependencies: analysis_dep)
alias_target('query', libcti_query)

cti_command = executable(
  'cti',
  'main.c',
  c_args: strict_args,
  dependencies: command_dep,
  install: not for_wheel,
  install_rpath: program_rpath,
)

if meson.can_run_host_binaries() and not for_wheel
  subdir('manual')
endif
