#pragma once

#include "host/core/call.hpp"

namespace cumetrics::core {

/// Evaluates host arrays that do not fit on the GPU: it reads and sorts a range of rows at a time,
/// and the host merges the results. Gives nothing if the call needs all its rows at once.
std::optional<Comparison> evaluate_in_pieces(const Venue& venue, const Arrays& arrays,
                                             const TaskOptions& options);

/// All at once if that fits, and otherwise in pieces.
template <class Options>
Comparison evaluate_anyhow(const Venue& venue, const Arrays& arrays, const Options& options) {
  try {
    return evaluate(venue, arrays, options);
  } catch (const kernels::DeviceMemoryError&) {
    std::optional<Comparison> result = evaluate_in_pieces(venue, arrays, options);
    if (!result) throw;
    return std::move(*result);
  }
}

}  // namespace cumetrics::core
