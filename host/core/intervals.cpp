#include "host/core/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

constexpr const char* no_width =
    "the interval has no width, so it does not measure the uncertainty";

/// Newton's method on the logarithm of the tail, which is concave and so cannot overshoot twice.
double normal_quantile(double probability) {
  const double tail = std::min(probability, 1 - probability);
  double z = -std::sqrt(-2 * std::log(2 * tail));
  for (int iteration = 0; iteration < 8; ++iteration) {
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    z -= std::log(normal_cdf(z) / tail) * normal_cdf(z) / density;
  }
  return probability < 0.5 ? z : -z;
}

double mean(std::span<const double> values) {
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L) / values.size());
}

/// The two quantiles of BCa, or nothing if the value is beyond all of its replicates.
std::optional<std::array<double, 2>> bca_probabilities(const Estimate& estimate,
                                                       std::span<const double> sorted,
                                                       double level) {
  double below = 0;
  for (const double replicate : sorted) {
    below += nearly_equal(replicate, estimate.value) ? 0.5 : replicate < estimate.value;
  }
  const auto count = static_cast<double>(sorted.size());
  if (below == 0 || below == count) return {};
  const double bias = normal_quantile(below / count);
  const auto corrected = [&](double z) {
    const double stretch = std::max(0., 1 - estimate.acceleration * (bias + z));
    return normal_cdf(bias + (bias + z) / stretch);
  };
  const double z = normal_critical_value(level);
  return {{corrected(-z), corrected(z)}};
}

void set_limits(Interval& interval, double low, double high, kernels::Range<double> range) {
  interval.low = std::clamp(low, range.low, range.high);
  interval.high = std::clamp(high, range.low, range.high);
  // A rate of 0 is rounded as much as one of 1.
  const double span = range.high - range.low;
  interval.degenerate = nearly_equal(interval.low, interval.high) ||
                        (std::isfinite(span) && interval.high - interval.low <= 1e-14 * span);
  if (interval.degenerate) interval.reason = no_width;
}

}  // namespace

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double normal_critical_value(double level) { return -normal_quantile((1 - level) / 2); }

std::vector<double> defined_in_order(std::span<const double> replicates) {
  std::vector<double> sorted;
  std::ranges::copy_if(replicates, std::back_inserter(sorted),
                       [](double value) { return std::isfinite(value); });
  std::ranges::sort(sorted);
  return sorted;
}

double quantile(std::span<const double> sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

double standard_deviation(std::span<const double> values) {
  const long double center = mean(values);
  long double squares = 0;
  for (const double value : values) squares += (value - center) * (value - center);
  return static_cast<double>(std::sqrt(squares / (values.size() - 1)));
}

std::string too_few(std::size_t defined, std::size_t all, double level) {
  // Each tail must hold a replicate.
  const auto needed = std::max(2., std::ceil(2 / (1 - level) - 1 - 1e-9));
  if (static_cast<double>(defined) >= needed) return {};
  return "the level " + text_of(level) + " needs " + text_of(needed) + " defined replicates, and " +
         std::to_string(defined) + " of " + std::to_string(all) + " are";
}

bool nearly_equal(double a, double b) {
  return std::abs(a - b) <= 1e-13 * std::max(std::abs(a), std::abs(b));
}

double difference_of(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return undefined;
  return nearly_equal(a, b) ? 0 : a - b;
}

double acceleration(std::span<const double> jackknife, int strata) {
  long double squares = 0;
  long double cubes = 0;
  const std::size_t groups = jackknife.size() / strata;
  for (int stratum = 0; stratum < strata; ++stratum) {
    const std::vector<double> values =
        defined_in_order(jackknife.subspan(stratum * groups, groups));
    if (values.empty() || nearly_equal(values.front(), values.back())) continue;
    const long double center = mean(values);
    for (const double value : values) {
      const long double influence = (center - value) * (values.size() - 1) / values.size();
      squares += influence * influence;
      cubes += influence * influence * influence;
    }
  }
  return squares > 0 ? static_cast<double>(cubes / (6 * squares * std::sqrt(squares))) : 0;
}

std::array<double, 2> widened(std::array<double, 2> limits, double value, const Share& share,
                              double z) {
  const double pull = z * z / share.trials;
  const double center = (value + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * (value * (1 - value) + pull / 4)) / (1 + pull);
  const double low =
      share.unseen > normal_cdf(-z) ? 0 : std::min({limits[0], value, center - margin});
  return {std::max(0., low), std::min(1., std::max({limits[1], value, center + margin}))};
}

Interval bootstrap_interval(Estimate estimate, const Bootstrap& options) {
  Interval interval;
  if (!std::isfinite(estimate.value)) {
    interval.reason = "the value itself is not finite";
    return interval;
  }
  const std::vector<double> sorted = defined_in_order(estimate.replicates);
  interval.replicates = std::move(estimate.replicates);
  interval.undefined_replicates = std::ssize(interval.replicates) - std::ssize(sorted);
  interval.reason = estimate.no_interval.empty()
                        ? too_few(sorted.size(), interval.replicates.size(), options.level)
                        : std::string(estimate.no_interval);
  if (!interval.reason.empty()) return interval;

  interval.standard_error = standard_deviation(sorted);
  std::array<double, 2> probabilities = {(1 - options.level) / 2, (1 + options.level) / 2};
  if (options.method == Method::bca) {
    const auto corrected = bca_probabilities(estimate, sorted, options.level);
    if (!corrected) {
      interval.reason = "every replicate lies on one side of the value";
      return interval;
    }
    probabilities = *corrected;
  }
  std::array limits = {quantile(sorted, probabilities[0]), quantile(sorted, probabilities[1])};
  if (options.method == Method::basic) {
    limits = {2 * estimate.value - limits[1], 2 * estimate.value - limits[0]};
  }
  if (estimate.share) {
    const double z = normal_critical_value(options.level);
    const bool stuck = limits[0] <= 0 || limits[1] >= 1 || estimate.share->unseen > normal_cdf(-z);
    if (stuck) limits = widened(limits, estimate.value, *estimate.share, z);
  }
  set_limits(interval, limits[0], limits[1], estimate.range);
  return interval;
}

Interval normal_interval(double value, double variance, double level,
                         kernels::Range<double> range) {
  Interval interval;
  interval.standard_error = std::sqrt(variance);
  const double margin = normal_critical_value(level) * interval.standard_error;
  set_limits(interval, value - margin, value + margin, range);
  return interval;
}

double bootstrap_p_value(std::span<const double> differences) {
  const auto at_most = std::ranges::count_if(differences, [](double d) { return d <= 0; });
  const auto at_least = std::ranges::count_if(differences, [](double d) { return d >= 0; });
  const auto defined = std::ranges::count_if(differences, [](double d) { return !std::isnan(d); });
  return std::min(1., 2 * static_cast<double>(1 + std::min(at_most, at_least)) /
                          static_cast<double>(defined + 1));
}

}  // namespace cumetrics::core
