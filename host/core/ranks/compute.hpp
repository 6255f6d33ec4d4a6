#pragma once

#include "host/core/streaming/state.hpp"

namespace cumetrics::core {

/// What `State::compute` would give for every rank's rows, one rank after another. Folded rows are
/// merged. Kept ones stay spread over the ranks, which evaluate them together on their CPUs.
Comparison compute_together(State& state, const ComputeOptions& options);

}  // namespace cumetrics::core
