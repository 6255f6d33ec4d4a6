add_library(cumetrics STATIC
  core/bands.cpp core/binary.cpp core/bootstrap.cpp core/call.cpp core/catalog.cpp
  core/class_counts.cpp core/classes.cpp core/curves.cpp core/delong.cpp core/engine.cpp
  core/evaluate.cpp core/evaluation.cpp core/from_confusion.cpp core/groups.cpp core/inputs.cpp
  core/intervals.cpp core/keys.cpp core/labels.cpp core/multiclass.cpp core/multilabel.cpp
  core/names.cpp core/one_vs_rest.cpp core/pairs.cpp core/parts.cpp core/plan.cpp core/reader.cpp
  core/regression.cpp core/report.cpp core/results.cpp core/row_means.cpp core/scores.cpp
  core/sketches.cpp core/slices.cpp core/table.cpp core/text.cpp core/units.cpp
  core/metrics/classes.cpp core/metrics/groups.cpp core/metrics/probability.cpp
  core/metrics/ranking.cpp core/metrics/regression.cpp core/metrics/rows.cpp
  core/metrics/threshold.cpp
  core/ranks/collective.cpp core/ranks/compute.cpp core/ranks/ranks.cpp core/ranks/routes.cpp
  core/ranks/score_ranges.cpp
  core/streaming/accumulator.cpp core/streaming/backlog.cpp core/streaming/checkpoint.cpp
  core/streaming/files.cpp core/streaming/journal.cpp core/streaming/ledger.cpp
  core/streaming/outline.cpp core/streaming/pieces.cpp core/streaming/recipe.cpp
  core/streaming/screen.cpp core/streaming/sheet.cpp core/streaming/state.cpp)
add_library(cumetrics::cumetrics ALIAS cumetrics)
target_include_directories(cumetrics PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(cumetrics PUBLIC cxx_std_20)
target_compile_options(cumetrics PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(core/engine.cpp PROPERTIES
  COMPILE_DEFINITIONS CUMETRICS_VERSION="${PROJECT_VERSION}")
target_link_libraries(cumetrics PRIVATE cumetrics_cpu cumetrics_cuda cumetrics_kernels)

if(CUMETRICS_PYTHON)
  add_subdirectory(bindings)
endif()
