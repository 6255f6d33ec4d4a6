#pragma once

#include <cumetrics/options.hpp>

#include "kernels/backend.hpp"

namespace cumetrics::core {

/// The options in the dtypes of `rows`. The threshold is the one that applies if the scores turn
/// out to be probabilities.
kernels::BinaryRule binary_rule(const kernels::Rows& rows, const BinaryOptions& options);

/// Throws `InputError`, listing the labels, unless they have two values with a clear positive.
void check_labels(kernels::Executor& executor, const kernels::Rows& rows,
                  const kernels::BinaryRule& rule, const kernels::BinaryTally& tally,
                  const BinaryOptions& options);

/// Whether the labels other than 1 are all 0 or all -1.
bool has_conventional_labels(const kernels::BinaryTally& tally, const kernels::BinaryRule& rule);

/// Throws `InputError` for a matrix of labels that are not conventional, naming one.
[[noreturn]] void refuse_indicators(kernels::Executor& executor, const kernels::Rows& rows,
                                    const kernels::BinaryRule& rule);

}  // namespace cumetrics::core
