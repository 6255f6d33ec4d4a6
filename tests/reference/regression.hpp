#pragma once

#include <string>
#include <vector>

#include "reference/value.hpp"

namespace cumetrics::reference {

struct RegressionRow {
  Real target = 0;
  Real prediction = 0;
  Real weight = 1;
};

using RegressionRows = std::vector<RegressionRow>;

/// One value for each name, for one output. Throws `std::invalid_argument` for an unknown name.
std::vector<Value> regression(const RegressionRows& rows, const std::vector<std::string>& metrics);

/// The mean over the outputs where the metric is defined; for `max_error`, the largest.
Real across_outputs(const std::string& metric, const std::vector<Real>& values);

}  // namespace cumetrics::reference
