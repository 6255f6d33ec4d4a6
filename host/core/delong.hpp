#pragma once

#include "host/core/evaluation.hpp"

namespace cumetrics::core {

/// Gives every binary report and each contrast its intervals (DeLong, DeLong and Clarke-Pearson,
/// 1988). The evaluations must have kept their placements.
void add_delong(std::span<const Subject> subjects, const DeLong& options,
                std::span<Contrast> contrasts);

}  // namespace cumetrics::core
