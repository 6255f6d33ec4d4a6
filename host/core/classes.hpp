#pragma once

#include <cumetrics/options.hpp>

#include "host/core/table.hpp"

namespace cumetrics::core {

/// A multiclass table's labels as class numbers, counted in pairs.
struct CountedClasses {
  /// The classes that reports have: not an ignored one, nor, unless they were given, absent ones.
  std::vector<Number> labels;
  /// Their numbers under `rule`, which for scores are their columns.
  std::vector<std::int32_t> indices;
  kernels::CellRule rule;
  kernels::Column truth;
  kernels::Column predicted;
  /// By slice.
  std::vector<kernels::CellStatistics> counts;
  bool with_matrix = false;
  /// The most classes for which there could be a matrix.
  std::int64_t matrix_limit = 0;
};

/// `classes` is every label, in order, or empty to take the default. Throws `InputError` for bad
/// rows, a label that has no class, and a confusion matrix that is too large.
CountedClasses count_classes(const Table& table, const MulticlassOptions& options,
                             std::vector<Number> classes);

/// 0 for each row that `counted` uses, and otherwise `unused_row`.
std::vector<std::int32_t> used_rows(const Table& table, const CountedClasses& counted);

}  // namespace cumetrics::core
