#pragma once

#include <cumetrics/report.hpp>

#include <span>
#include <vector>

#include "host/core/definition.hpp"

// From the replicates of one statistic to its interval.
namespace cumetrics::core {

double normal_cdf(double z);
/// The z whose two-sided interval has this level.
double normal_critical_value(double level);

/// The finite ones, in rising order.
std::vector<double> defined_in_order(std::span<const double> replicates);
/// Interpolates between the order statistics, as NumPy does by default.
double quantile(std::span<const double> sorted, double probability);
double standard_deviation(std::span<const double> values);

/// Why this many defined replicates give no interval at the level; empty if they do.
std::string too_few(std::size_t defined, std::size_t all, double level);

/// Rounding differs between backends, so values this close count as equal.
bool nearly_equal(double a, double b);
/// Zero for values that are nearly equal, and NaN unless both are finite.
double difference_of(double a, double b);

/// BCa's acceleration from leaving out each group. The groups split evenly among `strata`; NaN
/// marks one that does not exist or without which the statistic is undefined.
double acceleration(std::span<const double> jackknife, int strata);

/// Widens limits at `z` standard deviations to Wilson's, and to 0 if the share is unseen that
/// often.
std::array<double, 2> widened(std::array<double, 2> limits, double value, const Share& share,
                              double z);

struct Estimate {
  double value = 0;
  std::vector<double> replicates;
  double acceleration = 0;
  kernels::Range<double> range;
  /// Why resampling gives this statistic no interval; usually empty.
  std::string_view no_interval;
  std::optional<Share> share = {};
};

Interval bootstrap_interval(Estimate estimate, const Bootstrap& options);

Interval normal_interval(double value, double variance, double level, kernels::Range<double> range);

/// Two-sided, from the replicates of a difference.
double bootstrap_p_value(std::span<const double> differences);

}  // namespace cumetrics::core
