#pragma once

#include "host/core/evaluation.hpp"

namespace cumetrics::core {

/// Throws `InputError` for options that no data could satisfy.
void check_interval_options(const IntervalOptions& ci, Task task);

/// Gives every report and each contrast its intervals, from one set of resamples.
void add_bootstrap(Engine& engine, const Inputs& inputs, const Evaluations& evaluations,
                   Bootstrap options, std::span<Contrast> contrasts);

}  // namespace cumetrics::core
