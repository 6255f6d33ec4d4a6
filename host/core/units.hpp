#pragma once

#include "host/core/evaluation.hpp"
#include "host/core/inputs.hpp"

namespace cumetrics::core {

/// What a bootstrap draws: the rows or their clusters.
struct Units {
  /// Never `automatic`.
  Resampling resampling = Resampling::multinomial;
  kernels::Strata strata;
  /// For the multinomial: where each stratum's units begin, and where the last one's end.
  std::vector<std::uint32_t> bounds;
  /// uint64 by row, in the backend's memory; without data where a row's unit is its position.
  kernels::Column of_rows;
  std::int64_t clusters = 0;
  /// The table's rows; the most that any rank has.
  std::int64_t rows = 0;
};

/// Every model has the same used rows and classes, so `evaluation` may be any of them.
/// With `explicit_positions`, there is a column of units even if they are the positions.
Units find_units(const Inputs& inputs, const Evaluation& evaluation, const Bootstrap& options,
                 bool explicit_positions);

}  // namespace cumetrics::core
