#pragma once

#include <cumetrics/options.hpp>

#include "kernels/backend.hpp"

namespace cumetrics::core {

/// The options in the dtypes of `rows`. The threshold is the one that applies if the scores turn
/// out to be probabilities.
kernels::BinaryRule binary_rule(const kernels::Rows& rows, const BinaryOptions& options);

Number threshold_of(const BinaryOptions& options);

/// Throws `InputError`, listing the labels, unless they have two values with a clear positive.
void check_labels(kernels::Executor& executor, const kernels::Rows& rows,
                  const kernels::BinaryRule& rule, const kernels::BinaryTally& tally,
                  const BinaryOptions& options);

}  // namespace cumetrics::core
