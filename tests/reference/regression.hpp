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
Value across_outputs(const std::string& metric, const std::vector<Real>& values);

/// The outputs of one row, as items to rank: the targets are their relevance.
struct Query {
  std::vector<Real> relevance = {};
  std::vector<Real> scores = {};
  Real weight = 1;
};

/// "dcg" or "ndcg".
Value gain_metric(const std::vector<Query>& queries, const Request& request);

}  // namespace cumetrics::reference
