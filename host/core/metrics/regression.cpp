#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

using namespace kernels;

constexpr const char* constant_target = "y_true is constant";
constexpr Range<double> at_most_one = {-infinity, 1};

Value finite(const Evidence& e, double value) {
  if (e.sums->weight == 0) return undefined_because(no_rows);
  return std::isfinite(value) ? Value{value} : undefined_because(overflow);
}

Value mean(const Evidence& e, double sum) { return finite(e, sum / e.sums->weight); }

/// A sum of squared deviations that can be divided by.
Value spread(const Evidence& e, const Moments& moments, const char* reason_if_constant) {
  const Value sum = finite(e, moments.squared_deviation);
  if (sum.value == 0) return undefined_because(reason_if_constant);
  if (sum.value < 1e-300) {
    return undefined_because("the values are too small for float64 sums; rescale them");
  }
  return sum;
}

Value explained(const Evidence& e, double unexplained) {
  const Value total = spread(e, e.sums->target, constant_target);
  return total.reason != nullptr ? total : finite(e, 1 - unexplained / total.value);
}

Value rmse(const Evidence& e) { return finite(e, std::sqrt(e.sums->squared / e.sums->weight)); }

Value median_ae(const Evidence& e) { return finite(e, e.measured(0) / 2 + e.measured(1) / 2); }

Value mape(const Evidence& e) {
  if (std::isnan(e.sums->relative)) return undefined_because("y_true has a zero");
  return mean(e, e.sums->relative);
}

Value msle(const Evidence& e) {
  if (std::isnan(e.sums->logarithmic)) return undefined_because("a value is -1 or less");
  return mean(e, e.sums->logarithmic);
}

Value pinball(const Evidence& e) {
  return mean(e, e.parameter * e.sums->under + (1 - e.parameter) * e.sums->over);
}

Value pearson(const Evidence& e) {
  const Value target = spread(e, e.sums->target, constant_target);
  const Value prediction = spread(e, e.sums->prediction, "y_pred is constant");
  if (target.reason != nullptr) return target;
  if (prediction.reason != nullptr) return prediction;
  const double scale = std::sqrt(target.value) * std::sqrt(prediction.value);
  return finite(e, std::clamp(e.sums->co_deviation / scale, -1., 1.));
}

}  // namespace

std::vector<Definition> regression_metrics() {
  return {
      {.name = "mse",
       .text = "The mean squared error.",
       .formula = [](const Evidence& e) { return mean(e, e.sums->squared); },
       .needs = need_squared,
       .range = non_negative,
       .by_default = true},
      {.name = "rmse",
       .text = "The square root of mse.",
       .formula = rmse,
       .needs = need_squared,
       .range = non_negative,
       .by_default = true},
      {.name = "mae",
       .text = "The mean absolute error.",
       .formula = [](const Evidence& e) { return mean(e, e.sums->absolute); },
       .needs = need_absolute,
       .range = non_negative,
       .by_default = true},
      {.name = "r2",
       .text = "1 - SSE / SST.",
       .formula = [](const Evidence& e) { return explained(e, e.sums->squared); },
       .needs = need_squared | need_target,
       .range = at_most_one,
       .by_default = true},
      {.name = "explained_variance",
       .text = "1 - variance of the errors / variance of the target.",
       .formula = [](const Evidence& e) { return explained(e, e.sums->error.squared_deviation); },
       .needs = need_error_spread | need_target,
       .range = at_most_one},
      {.name = "max_error",
       .text = "The largest absolute error.",
       .formula = [](const Evidence& e) { return finite(e, e.sums->largest); },
       .needs = need_largest,
       .range = non_negative,
       .by_default = true,
       .largest_over_outputs = true,
       .no_interval = "no resample can exceed the largest error that was seen"},
      {.name = "median_ae",
       .text = "The median absolute error; the midpoint where exactly half the weight is below.",
       .formula = median_ae,
       .measures = {Measure::Kind::upper_median, Measure::Kind::lower_median},
       .range = non_negative},
      {.name = "mape",
       .text = "The mean of abs(error / target), as a fraction.",
       .formula = mape,
       .needs = need_relative,
       .range = non_negative},
      {.name = "msle",
       .text = "The mean of (ln(1 + target) - ln(1 + prediction))^2.",
       .formula = msle,
       .needs = need_logarithmic,
       .range = non_negative},
      {.name = "pinball",
       .text = "The quantile loss: the mean of q times a shortfall, or 1 - q times an excess.",
       .formula = pinball,
       .needs = need_sides,
       .parameter = {"the quantile q, from 0 to 1", "pinball@0.9",
                     [](double quantile) { return quantile >= 0 && quantile <= 1; }},
       .range = non_negative},
      {.name = "pearson",
       .text = "The correlation between the target and the prediction.",
       .formula = pearson,
       .needs = need_covariance,
       .range = {-1, 1}},
  };
}

}  // namespace cumetrics::core
