#pragma once

#include "kernels/math/elementary.hpp"
#include "kernels/math/encoding.hpp"
#include "kernels/math/screening.hpp"

namespace cumetrics::kernels {

/// The parts of `RegressionSums` to compute, as bits.
enum RegressionNeeds : std::uint16_t {
  need_squared = 1 << 0,
  need_absolute = 1 << 1,
  need_largest = 1 << 2,
  need_sides = 1 << 3,
  need_relative = 1 << 4,
  need_logarithmic = 1 << 5,
  need_target = 1 << 6,
  need_error_spread = 1 << 7,
  /// Includes the target's and the prediction's moments.
  need_covariance = 1 << 8,
};

/// Weighted mean and spread, centred so that a large offset costs no precision.
/// The spread of equal values is exactly zero.
struct Moments {
  Exact mean;
  double squared_deviation = 0;
};

/// Weighted sums over rows; the error is the target minus the prediction.
struct RegressionSums {
  double weight = 0;
  double squared = 0;
  double absolute = 0;
  double largest = 0;
  double under = 0;
  double over = 0;
  /// NaN if a target is zero.
  double relative = 0;
  /// NaN if a value is -1 or less.
  double logarithmic = 0;
  double co_deviation = 0;
  Moments target;
  Moments prediction;
  Moments error;
};

struct RegressionTally {
  RowCounts rows;
  RegressionSums sums;
};

CUMETRICS_HOST_DEVICE Verdict screen_regression(double target, double prediction, double weight,
                                                bool incomplete, bool drop_nan) {
  return screen(flag(Fault::truth_nan, is_nan(target)) |
                    flag(Fault::prediction_nan, is_nan(prediction)) |
                    flag(Fault::truth_infinite, magnitude(target) == infinity) |
                    flag(Fault::prediction_infinite, magnitude(prediction) == infinity),
                weight, incomplete, drop_nan);
}

/// Stands in for the target and the prediction of a row that is not used.
inline constexpr double unused_value = 1;

inline constexpr double out_of_domain = std::numeric_limits<double>::quiet_NaN();

CUMETRICS_HOST_DEVICE double relative_error(double target, double error) {
  return target == 0 ? out_of_domain : magnitude(error / target);
}

CUMETRICS_HOST_DEVICE double squared_log_error(double target, double prediction) {
  const double difference = logarithm_1p(target) - logarithm_1p(prediction);
  return smaller(target, prediction) <= -1 ? out_of_domain : difference * difference;
}

/// `share` is b's part of the weight, and `product` the two weights' product over their sum.
CUMETRICS_HOST_DEVICE Moments merge(const Moments& a, const Moments& b, double share,
                                    double product) {
  const double gap = b.mean - a.mean;
  return {moved(a.mean, gap * share),
          a.squared_deviation + b.squared_deviation + gap * product * gap};
}

CUMETRICS_HOST_DEVICE RegressionSums merge(const RegressionSums& first,
                                           const RegressionSums& second) {
  // The means move from the heavier side, so that a light outlier cannot blur them.
  const bool swap = second.weight > first.weight;
  const RegressionSums a = swap ? second : first;
  const RegressionSums b = swap ? first : second;
  if (b.weight == 0) return a;
  const double weight = a.weight + b.weight;
  const double share = b.weight / weight;
  const double product = a.weight * share;
  return {weight,
          a.squared + b.squared,
          a.absolute + b.absolute,
          larger(a.largest, b.largest),
          a.under + b.under,
          a.over + b.over,
          a.relative + b.relative,
          a.logarithmic + b.logarithmic,
          a.co_deviation + b.co_deviation +
              (b.target.mean - a.target.mean) * product * (b.prediction.mean - a.prediction.mean),
          merge(a.target, b.target, share, product),
          merge(a.prediction, b.prediction, share, product),
          merge(a.error, b.error, share, product)};
}

CUMETRICS_HOST_DEVICE RegressionTally merge(const RegressionTally& a, const RegressionTally& b) {
  return {merge(a.rows, b.rows), merge(a.sums, b.sums)};
}

/// Two passes, starting from a real row so that equal values deviate by exactly zero.
template <class Reducer, class Weight, class Value>
CUMETRICS_HOST_DEVICE Moments moments_of(const Reducer& over, Weight weight, double total,
                                         Value value) {
  const Exact origin = over.first_weighted(weight, value);
  const Exact center =
      moved(origin, over.sum([&](int i) { return weight(i) * (value(i) - origin); }) / total);
  const auto [drift, squares] = over.sums([&](int i) {
    const double deviation = value(i) - center;
    const double weighted = weight(i) * deviation;
    return std::array{weighted, weighted * deviation};
  });
  const double shift = drift / total;
  const double spread = squares - drift * shift;
  return {moved(center, shift), spread < 0 ? 0 : spread};
}

/// The sums of a tile whose values are finite and whose weights add up to `total`.
/// `over` reduces a function of the row's index; `tile` has the row formulas that `needs` reads.
template <class Reducer, class Tile, class Weight>
CUMETRICS_HOST_DEVICE RegressionSums sum_regression(const Reducer& over, const Tile& tile,
                                                    Weight weight, double total, unsigned needs) {
  RegressionSums sums;
  if (total == 0) return sums;
  sums.weight = total;
  const auto weighted = [&](auto term) {
    return over.sum([&](int i) { return weight(i) * term(i); });
  };
  const auto target = [&](int i) { return tile.target(i); };
  const auto prediction = [&](int i) { return tile.prediction(i); };

  if (needs & (need_squared | need_absolute)) {
    const auto [squared, absolute] = over.sums([&](int i) {
      const double size = magnitude(tile.error(i));
      return std::array{weight(i) * size * size, weight(i) * size};
    });
    sums.squared = squared;
    sums.absolute = absolute;
  }
  if (needs & need_largest) {
    sums.largest = over.max([&](int i) {
      const double size = magnitude(tile.error(i));
      return weight(i) > 0 ? size : 0;
    });
  }
  if (needs & need_sides) {
    sums.under = weighted([&](int i) { return larger(0., tile.error(i)); });
    sums.over = weighted([&](int i) { return larger(0., -tile.error(i)); });
  }
  if (needs & need_relative) sums.relative = weighted([&](int i) { return tile.relative(i); });
  if (needs & need_logarithmic) {
    sums.logarithmic = weighted([&](int i) { return tile.logarithmic(i); });
  }
  if (needs & (need_target | need_covariance)) {
    sums.target = moments_of(over, weight, total, target);
  }
  if (needs & need_error_spread) {
    sums.error = moments_of(over, weight, total, [&](int i) { return Exact{tile.error(i)}; });
  }
  if (needs & need_covariance) {
    sums.prediction = moments_of(over, weight, total, prediction);
    sums.co_deviation = over.sum([&](int i) {
      return weight(i) * (target(i) - sums.target.mean) * (prediction(i) - sums.prediction.mean);
    });
  }
  return sums;
}

}  // namespace cumetrics::kernels
