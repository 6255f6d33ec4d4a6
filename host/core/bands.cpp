#include "host/core/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/core/curves.hpp"
#include "host/core/intervals.hpp"

namespace cumetrics::core {
namespace {

/// The grid is 0.01 to 0.99. The ends are left out: they rest on a single extreme row.
constexpr int grid_points = 99;

/// On this scale a share of m trials has a standard deviation of 1 / (2 sqrt(m)), whatever it is.
double stabilised(double share) { return std::asin(std::sqrt(share)); }

double unstabilised(double angle) {
  return std::pow(std::sin(std::clamp(angle, 0., std::numbers::pi / 2)), 2);
}

/// The height of a curve at one point of the grid.
struct Height {
  double value;
  Share share;
  std::span<const double> replicates;
};

/// Pointwise limits are percentiles. Simultaneous ones scale each point's standard deviation by the
/// quantile of the largest standardised deviation along the curve.
void add_limits(Curve& band, std::span<const Height> heights, double level) {
  std::array<std::vector<double>, 4> limits;
  limits.fill(std::vector<double>(heights.size(), undefined));
  const std::size_t replicates = heights[0].replicates.size();
  if (band.reason.empty()) {
    band.reason = too_few(defined_in_order(heights[0].replicates).size(), replicates, level);
  }

  std::vector<double> deviations;
  std::vector<double> largest(replicates, undefined);
  for (std::size_t i = 0; band.reason.empty() && i < heights.size(); ++i) {
    const Height& height = heights[i];
    std::vector<double> sorted = defined_in_order(height.replicates);
    const auto [low, high] =
        widened({quantile(sorted, (1 - level) / 2), quantile(sorted, (1 + level) / 2)},
                height.value, height.share, normal_critical_value(level));
    limits[0][i] = low;
    limits[1][i] = high;
    std::ranges::transform(sorted, sorted.begin(), stabilised);
    deviations.push_back(
        std::max(standard_deviation(sorted), 0.5 / std::sqrt(height.share.trials)));
    const double center = stabilised(height.value);
    for (std::size_t r = 0; r < replicates; ++r) {
      largest[r] = std::fmax(largest[r],
                             std::abs(stabilised(height.replicates[r]) - center) / deviations[i]);
    }
  }
  if (band.reason.empty()) {
    const double z =
        std::max(quantile(defined_in_order(largest), level), normal_critical_value(level));
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const double center = stabilised(heights[i].value);
      const auto [low, high] = widened(
          {unstabilised(center - z * deviations[i]), unstabilised(center + z * deviations[i])},
          heights[i].value, heights[i].share, z);
      limits[2][i] = std::min(low, limits[0][i]);
      limits[3][i] = std::max(high, limits[1][i]);
    }
  }
  constexpr std::array names = {"low", "high", "simultaneous_low", "simultaneous_high"};
  for (std::size_t k = 0; k < names.size(); ++k) band.arrays[names[k]] = series_of(limits[k]);
}

}  // namespace

void add_band_points(const std::vector<std::string>& curves, std::vector<Request>& requests) {
  for (const std::string name : {"roc", "pr"}) {
    if (std::ranges::find(curves, name) == curves.end()) continue;
    const Definition* height =
        name == "pr" ? &precision_on_curve() : &binary_metric("tpr_at_fpr_interpolated");
    for (int i = 1; i <= grid_points; ++i)
      requests.push_back({name, height, i / (grid_points + 1.)});
  }
}

std::size_t band_points(const std::vector<std::string>& curves) {
  std::vector<Request> requests;
  add_band_points(curves, requests);
  return requests.size();
}

void add_bands(const Subject& subject, const Replicates& replicates, double level) {
  const std::vector<Slot>& slots = subject.evaluation->slots;
  Report& report = subject.report();
  for (auto first = report.metrics.size(); first < slots.size(); first += grid_points) {
    const std::string& name = slots[first].name;
    std::vector<double> grid;
    std::vector<double> values;
    std::vector<Height> heights;
    for (std::size_t i = first; i < first + grid_points; ++i) {
      grid.push_back(slots[i].parameter);
      heights.push_back({values.emplace_back(subject.values()[i]),
                         subject.share(i).value_or(Share{}), replicates[i]});
    }
    Curve& band = report.bands[name];
    band.arrays[name == "pr" ? "recall" : "fpr"] = series_of(std::move(grid));
    band.arrays[name == "pr" ? "precision" : "tpr"] = series_of(std::move(values));
    if (report.curves.contains(name)) band.reason = report.curve(name).reason;
    add_limits(band, heights, level);
  }
}

}  // namespace cumetrics::core
