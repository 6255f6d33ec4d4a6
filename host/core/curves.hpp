#pragma once

#include <cumetrics/report.hpp>

#include "kernels/backend.hpp"

namespace cumetrics::core {

/// The arrays that the named curves need, as a `kernels::curve_set`. Throws `InputError` for an
/// unknown name.
unsigned arrays_for_curves(const std::vector<std::string>& names);

Curve curve_of(std::string_view name, const kernels::BinaryStatistics& statistics);

/// The mean height of the defined "roc" or "pr" curves, on a grid.
Curve mean_curve(std::string_view name, std::span<const Curve* const> curves);

Series series_of(std::vector<double> values);

}  // namespace cumetrics::core
