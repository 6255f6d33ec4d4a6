#pragma once

#include "host/core/evaluation.hpp"

namespace cumetrics::core {

/// Appends the grid points of a band for each of `curves` that has one.
void add_band_points(const std::vector<std::string>& curves, std::vector<Request>& requests);

std::size_t band_points(const std::vector<std::string>& curves);

/// Turns those points' replicates into the report's bands.
void add_bands(const Subject& subject, const Replicates& replicates, double level);

}  // namespace cumetrics::core
