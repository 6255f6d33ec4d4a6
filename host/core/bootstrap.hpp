#pragma once

#include "host/core/units.hpp"

namespace cumetrics::core {

/// Throws `InputError` for options that no data could satisfy.
void check_interval_options(const IntervalOptions& ci, Task task);

/// Gives every report and each contrast its intervals, from one set of resamples. The first
/// subject is of all the rows, and the evaluations know their units.
void add_bootstrap(Engine& engine, const Units& units, std::span<const Subject> subjects,
                   Bootstrap options, std::span<Contrast> contrasts);

}  // namespace cumetrics::core
