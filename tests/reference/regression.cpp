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

Real pinball(const Row& row, Real quantile) {
  return error(row) > 0 ? quantile * error(row) : (1 - quantile) * -error(row);
}

/// NaN outside the domain of the Tweedie family of this power.
Real deviance(const Row& row, Real power) {
  const Real y = row.target;
  const Real mu = row.prediction;
  if (power == 0) return squared_error(row);
  if (mu <= 0 || (power >= 1 && y < 0) || (power >= 2 && y == 0)) return not_a_number;
  if (power == 1) return 2 * ((y > 0 ? y * std::log(y / mu) : 0) - y + mu);
  if (power == 2) return 2 * (std::log(mu / y) + y / mu - 1);
  return 2 * (std::pow(std::max<Real>(y, 0), 2 - power) / ((1 - power) * (2 - power)) -
              y * std::pow(mu, 1 - power) / (1 - power) + std::pow(mu, 2 - power) / (2 - power));
}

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

Real mape(const RegressionRows& rows, Real floor) {
  return mean(rows, [&](const Row& row) {
    return ratio(absolute_error(row), std::fmax(std::abs(row.target), floor));
  });
}

Real mean_pinball(const RegressionRows& rows, Real quantile) {
  return mean(rows, [&](const Row& row) { return pinball(row, quantile); });
}

Real mean_deviance(const RegressionRows& rows, Real power) {
  return mean(rows, [&](const Row& row) { return deviance(row, power); });
}

RegressionRows predicting(RegressionRows rows, Real constant) {
  for (Row& row : rows) row.prediction = constant;
  return rows;
}

Real d2_tweedie(const RegressionRows& rows, Real power) {
  if (variance(rows, target) == 0) return not_a_number;
  return 1 - ratio(mean_deviance(rows, power),
                   mean_deviance(predicting(rows, mean(rows, target)), power));
}

/// The baseline is the best constant, which is the weighted quantile of the targets.
Real d2_pinball(RegressionRows rows, Real quantile) {
  std::ranges::sort(rows, {}, target);
  Real wanted = 0;
  for (const Row& row : rows) wanted += quantile * row.weight;
  Real best = not_a_number;
  for (const Row& row : rows) {
    best = row.target;
    wanted -= row.weight;
    if (wanted <= 0) break;
  }
  return 1 - ratio(mean_pinball(rows, quantile), mean_pinball(predicting(rows, best), quantile));
}

Real evaluate(const RegressionRows& rows, const Request& request) {
  const std::string& name = request.name;
  if (name == "mse") return mean(rows, squared_error);
  if (name == "rmse") return std::sqrt(mean(rows, squared_error));
  if (name == "mae") return mean(rows, absolute_error);
  if (name == "mape") return mape(rows, request.parameter);
  if (name == "msle") return mean(rows, squared_log_error);
  if (name == "max_error") return max_error(rows);
  if (name == "median_ae") return median_absolute_error(rows);
  if (name == "r2") return 1 - ratio(mean(rows, squared_error), variance(rows, target));
  if (name == "explained_variance") return 1 - ratio(variance(rows, error), variance(rows, target));
  if (name == "pearson") {
    return ratio(covariance(rows, target, prediction),
                 std::sqrt(variance(rows, target) * variance(rows, prediction)));
  }
  if (name == "pinball") return mean_pinball(rows, request.parameter);
  if (name == "rmsle") return std::sqrt(mean(rows, squared_log_error));
  if (name == "tweedie_deviance") return mean_deviance(rows, request.parameter);
  if (name == "poisson_deviance") return mean_deviance(rows, 1);
  if (name == "gamma_deviance") return mean_deviance(rows, 2);
  if (name == "d2_tweedie") return d2_tweedie(rows, request.parameter);
  if (name == "d2_pinball") return d2_pinball(rows, request.parameter);
  if (name == "d2_absolute_error") return d2_pinball(rows, 0.5);
  throw std::invalid_argument("the reference has no regression metric " + name);
}

}  // namespace

std::vector<Value> regression(const RegressionRows& rows, const std::vector<std::string>& metrics) {
  std::vector<Value> values;
  values.reserve(metrics.size());
  for (const std::string& name : metrics) values.push_back({evaluate(rows, Request(name))});
  return values;
}

Value across_outputs(const std::string& metric, const std::vector<Real>& values) {
  Mean defined;
  Real largest = not_a_number;
  for (const Real value : values) {
    defined.add(value);
    largest = std::fmax(largest, value);
  }
  if (values.size() == 1) return {values.front()};
  Value result = defined.result();
  if (metric == "max_error") result.value = largest;
  result.members = values;
  return result;
}

}  // namespace cumetrics::reference
