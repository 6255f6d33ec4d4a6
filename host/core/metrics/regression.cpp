#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

using namespace kernels;

constexpr const char* overflow = "the values are too large for float64 sums; rescale them";
constexpr const char* underflow = "the values are too small for float64 sums; rescale them";
constexpr const char* constant_target = "y_true is constant";

Value finite(const Evidence& e, double value) {
  if (e.sums->weight == 0) return undefined_because(no_rows);
  return std::isfinite(value) ? Value{value} : undefined_because(overflow, InAverage::undefined);
}

Value mean(const Evidence& e, double sum) { return finite(e, sum / e.sums->weight); }

/// A sum of squared deviations that can be divided by.
Value spread(const Evidence& e, const Moments& moments, const char* reason_if_constant) {
  const Value sum = finite(e, moments.squared_deviation);
  // Around so small a mean, real deviations may have no square.
  const bool is_tiny = moments.mean.value != 0 && std::abs(moments.mean.value) < 1e-140;
  if (sum.value == 0 && !is_tiny) return undefined_because(reason_if_constant);
  if (sum.value < 1e-300) return undefined_because(underflow, InAverage::undefined);
  return sum;
}

Value explained(const Evidence& e, double unexplained) {
  const Value total = spread(e, e.sums->target, constant_target);
  return total.reason != nullptr ? total : finite(e, 1 - unexplained / total.value);
}

Value rmse(const Evidence& e) {
  const double mse = e.sums->squared / e.sums->weight;
  if (std::min(mse, e.sums->squared) < 1e-305 && e.sums->absolute > 0) {
    return undefined_because(underflow, InAverage::undefined);
  }
  return finite(e, std::sqrt(mse));
}

Value median_ae(const Evidence& e) { return finite(e, e.measured(0) / 2 + e.measured(1) / 2); }

Value mape(const Evidence& e) {
  if (e.parameter > 0) return mean(e, e.terms[0]);
  if (std::isnan(e.sums->relative)) return undefined_because("y_true has a zero");
  return mean(e, e.sums->relative);
}

Value msle(const Evidence& e) {
  if (std::isnan(e.sums->logarithmic))
    return undefined_because("a value is -1 or less", InAverage::undefined);
  return mean(e, e.sums->logarithmic);
}

Value rmsle(const Evidence& e) {
  Value value = msle(e);
  value.value = std::sqrt(value.value);
  return value;
}

Value mean_deviance(const Evidence& e) {
  if (!std::isinf(e.terms[0])) return mean(e, e.terms[0]);
  return undefined_because("a value is outside the distribution's domain, or too large",
                           InAverage::undefined);
}

/// A deviance is a Bregman divergence, so that from any constant exceeds that from the mean by the
/// deviance between the two. Slices and replicates can therefore share one constant.
Value d2_tweedie(const Evidence& e) {
  const Value model = mean_deviance(e);
  if (model.reason != nullptr) return model;
  if (const Value total = spread(e, e.sums->target, constant_target); total.reason != nullptr)
    return total;
  const double center = e.sums->target.mean.value;
  if (e.parameter != 0 && !(center > 0 && e.constant > 0))
    return undefined_because("the mean of y_true is not positive");
  if (e.parameter == 0) return explained(e, e.terms[0]);
  return finite(e, 1 - model.value / (e.baseline / e.sums->weight -
                                      deviance(center, e.constant, e.parameter)));
}

Value pinball(const Evidence& e) {
  return mean(e, e.parameter * e.sums->under + (1 - e.parameter) * e.sums->over);
}

Value d2_pinball(const Evidence& e) {
  const Value model = pinball(e);
  if (model.reason != nullptr) return model;
  if (const Value total = spread(e, e.sums->target, constant_target); total.reason != nullptr)
    return total;
  return finite(e, 1 - model.value / e.measured());
}

Definition deviance_metric(std::string_view name, std::string_view text, double power) {
  return {.name = name,
          .text = text,
          .formula = mean_deviance,
          .of_rows = RowFormula{RowFormula::Kind::deviance, power},
          .terms = value_terms,
          .range = non_negative};
}

Definition with_parameter(Definition definition, Parameter parameter) {
  definition.parameter = parameter;
  return definition;
}

bool is_power(double power) { return std::abs(power) <= 100 && (power <= 0 || power >= 1); }

Definition d2_pinball_metric(std::string_view name, std::string_view text, Parameter parameter) {
  return {.name = name,
          .text = text,
          .formula = d2_pinball,
          .of_rows = RowFormula{RowFormula::Kind::centered_target},
          .measures = {Measure::Kind::quantile_loss},
          .needs = need_sides | need_target,
          .parameter = parameter,
          .range = at_most_one};
}

Value pearson(const Evidence& e) {
  const Value target = spread(e, e.sums->target, constant_target);
  const Value prediction = spread(e, e.sums->prediction, "y_pred is constant");
  if (target.reason != nullptr) return target;
  if (prediction.reason != nullptr) {
    const bool constant = e.sums->prediction.squared_deviation == 0;
    return undefined_because(prediction.reason, constant ? InAverage::zero : InAverage::undefined);
  }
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
       .range = non_negative},
      {.name = "rmse",
       .text = "The square root of mse.",
       .formula = rmse,
       .needs = need_squared | need_absolute,
       .range = non_negative},
      {.name = "mae",
       .text = "The mean absolute error.",
       .formula = [](const Evidence& e) { return mean(e, e.sums->absolute); },
       .needs = need_absolute,
       .range = non_negative},
      {.name = "r2",
       .text = "1 - SSE / SST.",
       .formula = [](const Evidence& e) { return explained(e, e.sums->squared); },
       .needs = need_squared | need_target,
       .range = at_most_one},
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
       .largest_over_outputs = true,
       .no_interval = "no resample can exceed the largest error that was seen"},
      {.name = "median_ae",
       .text = "The median absolute error; the midpoint where exactly half the weight is below.",
       .formula = median_ae,
       .measures = {Measure::Kind::upper_median, Measure::Kind::lower_median},
       .range = non_negative},
      {.name = "mape",
       .text =
           "The mean of abs(error / target), as a fraction. Given a floor, smaller targets count "
           "as that large.",
       .formula = mape,
       .of_rows = RowFormula{RowFormula::Kind::floored_relative_error, from_parameter},
       .terms = value_terms,
       .needs = need_relative,
       .parameter = {"optional: the floor, above 0", "mape@1e-6",
                     [](double floor) { return floor > 0 && floor < infinity; }, 0.},
       .range = non_negative},
      {.name = "msle",
       .text = "The mean of (ln(1 + target) - ln(1 + prediction))^2.",
       .formula = msle,
       .needs = need_logarithmic,
       .range = non_negative},
      {.name = "rmsle",
       .text = "The square root of msle.",
       .formula = rmsle,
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
      with_parameter(
          deviance_metric("tweedie_deviance", "The mean deviance of a Tweedie distribution.",
                          from_parameter),
          {"the power, from -100 to 0 or from 1 to 100", "tweedie_deviance@1.5", is_power}),
      deviance_metric("poisson_deviance", "tweedie_deviance@1.", 1),
      deviance_metric("gamma_deviance", "tweedie_deviance@2.", 2),
      {.name = "d2_tweedie",
       .text = "1 - tweedie_deviance over that of always predicting the mean.",
       .formula = d2_tweedie,
       .of_rows = RowFormula{RowFormula::Kind::deviance, from_parameter},
       .baseline = RowFormula::Kind::deviance_from_constant,
       .terms = value_terms,
       .needs = need_target,
       .parameter = {"the power, from -100 to 0 or from 1 to 100", "d2_tweedie@1.5", is_power},
       .range = at_most_one},
      d2_pinball_metric("d2_pinball", "1 - pinball over that of always predicting the quantile.",
                        {"the quantile, between 0 and 1", "d2_pinball@0.9",
                         [](double quantile) { return quantile > 0 && quantile < 1; }}),
      d2_pinball_metric("d2_absolute_error", "1 - mae over that of always predicting the median.",
                        {.otherwise = 0.5}),
  };
}

}  // namespace cumetrics::core
