# These hold no global state, so the library and the command each link a private copy.
analysis_base = static_library(
  'cti-analysis-base',
  'arrow/dictionary.c', 'arrow/vector.c',
  'base/background.c', 'base/decimal.c', 'base/filter.c', 'base/relay.c', 'base/units.c', 'base/utf8.c',
  c_args: strict_args,
  dependencies: [cti_client_dep, readers_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

analysis_sources = files(
  'balance/balance.c', 'balance/classify.c', 'balance/findings.c', 'balance/imbalance.c', 'balance/overhead.c',
  'balance/startup.c', 'balance/streams.c',
  'calltree/ancestry.c', 'calltree/callcount.c', 'calltree/callpaths.c', 'calltree/calltree.c', 'calltree/folding.c',
  'calltree/merged.c', 'calltree/pathtree.c', 'calltree/sketch.c', 'calltree/trie.c',
  'compare/diff.c', 'compare/diff_summary.c', 'compare/factors.c', 'compare/measure.c', 'compare/pairing.c',
  'compare/scaling.c', 'compare/sizes.c',
  'counters/counters.c',
  'flat/cluster.c', 'flat/flat.c', 'flat/heatmap.c', 'flat/hist.c', 'flat/info.c', 'flat/measures.c',
  'flat/per_group.c', 'flat/per_location.c',
  'flat/profile.c', 'flat/region_extras.c', 'flat/row_relay.c', 'flat/user_events.c',
  'pass/analysis.c', 'pass/labels.c', 'pass/notes.c', 'pass/open.c', 'pass/options.c', 'pass/pass.c', 'pass/run.c',
  'records/request.c', 'records/rows.c', 'records/stream.c', 'records/workers.c',
  'table/table.c',
  'timeline/cutter.c', 'timeline/rows.c', 'timeline/skew.c', 'timeline/survey.c', 'timeline/tables.c',
  'timeline/timeline.c',
  'traffic/calls.c', 'traffic/calls_cube.c', 'traffic/calls_tau.c', 'traffic/matrix.c', 'traffic/pairs.c',
  'traffic/traffic.c',
)
subdir('waits')

analysis_archive = static_library(
  'cti-analysis-internal',
  analysis_sources,
  objects: analysis_base.extract_all_objects(recursive: false),
  c_args: strict_args,
  dependencies: [cti_client_dep, readers_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
libcti_analysis = shared_library(
  'cti-analysis',
  link_whole: analysis_archive,
  dependencies: [cti_client_dep, readers_dep],
  kwargs: public_library,
)
analysis_dep = declare_dependency(link_with: libcti_analysis, dependencies: readers_dep)
