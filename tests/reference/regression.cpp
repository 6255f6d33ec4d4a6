#include "reference/regression.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>

namespace cumetrics::reference {
namespace {

using Row = RegressionRow;
using Variable = Real (*)(const Row&);

Real target(const Row& row) { return row.target; }
Real prediction(const Row& row) { return row.prediction; }
Real error(const Row& row) { return row.target - row.prediction; }
Real absolute_error(const Row& row) { return std::abs(error(row)); }
Real squared_error(const Row& row) { return square(error(row)); }
Real relative_error(const Row& row) { return ratio(absolute_error(row), std::abs(row.target)); }

Real squared_log_error(const Row& row) {
  if (row.target <= -1 || row.prediction <= -1) return not_a_number;
  return square(std::log1p(row.target) - std::log1p(row.prediction));
}

template <class Term>
Real mean(const RegressionRows& rows, Term term) {
  Real sum = 0;
  Real weight = 0;
  for (const Row& row : rows) {
    sum += row.weight * term(row);
    weight += row.weight;
  }
  return ratio(sum, weight);
}

/// Measured from the heaviest row, so that an offset costs nothing and a constant gives exactly 0.
Real covariance(const RegressionRows& rows, Variable x, Variable y) {
  if (rows.empty()) return not_a_number;
  const Row& origin = *std::ranges::max_element(rows, {}, &Row::weight);
  const Real mean_x = mean(rows, [&](const Row& row) { return x(row) - x(origin); });
  const Real mean_y = mean(rows, [&](const Row& row) { return y(row) - y(origin); });
  return mean(rows, [&](const Row& row) {
    return (x(row) - x(origin) - mean_x) * (y(row) - y(origin) - mean_y);
  });
}

Real variance(const RegressionRows& rows, Variable x) { return covariance(rows, x, x); }

Real max_error(const RegressionRows& rows) {
  Real largest = not_a_number;
  for (const Row& row : rows) largest = std::fmax(largest, absolute_error(row));
  return largest;
}

Real median_absolute_error(RegressionRows rows) {
  std::ranges::sort(rows, {}, absolute_error);
  Real half = 0;
  for (const Row& row : rows) half += row.weight / 2;
  Real below = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    below += rows[i].weight;
    if (below > half * (1 + weighted_tie)) return absolute_error(rows[i]);
    if (below >= half * (1 - weighted_tie)) {
      return (absolute_error(rows[i]) + absolute_error(rows[i + 1])) / 2;
    }
  }
  return not_a_number;
}

Real evaluate(const RegressionRows& rows, const Request& request) {
  const std::string& name = request.name;
  if (name == "mse") return mean(rows, squared_error);
  if (name == "rmse") return std::sqrt(mean(rows, squared_error));
  if (name == "mae") return mean(rows, absolute_error);
  if (name == "mape") return mean(rows, relative_error);
  if (name == "msle") return mean(rows, squared_log_error);
  if (name == "max_error") return max_error(rows);
  if (name == "median_ae") return median_absolute_error(rows);
  if (name == "r2") return 1 - ratio(mean(rows, squared_error), variance(rows, target));
  if (name == "explained_variance") return 1 - ratio(variance(rows, error), variance(rows, target));
  if (name == "pearson") {
    return ratio(covariance(rows, target, prediction),
                 std::sqrt(variance(rows, target) * variance(rows, prediction)));
  }
  if (name == "pinball") {
    return mean(rows, [alpha = request.parameter](const Row& row) {
      return error(row) > 0 ? alpha * error(row) : (1 - alpha) * -error(row);
    });
  }
  throw std::invalid_argument("the reference has no regression metric " + name);
}

}  // namespace

std::vector<Value> regression(const RegressionRows& rows, const std::vector<std::string>& metrics) {
  std::vector<Value> values;
  values.reserve(metrics.size());
  for (const std::string& name : metrics) values.push_back({evaluate(rows, Request(name))});
  return values;
}

Real across_outputs(const std::string& metric, const std::vector<Real>& values) {
  Real sum = 0;
  Real defined = 0;
  Real largest = not_a_number;
  for (const Real value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    defined += 1;
    largest = std::fmax(largest, value);
  }
  return metric == "max_error" ? largest : ratio(sum, defined);
}

}  // namespace cumetrics::reference
