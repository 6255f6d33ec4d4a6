#include "host/core/delong.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cmath>

#include "host/core/binary.hpp"
#include "host/core/intervals.hpp"

namespace cumetrics::core {
namespace {

bool has_two_of_each(const Subject& subject) {
  const kernels::BinaryTally& tally = statistics_of(subject).tally;
  return std::min(tally.positive_rows, tally.rows.used - tally.positive_rows) >= 2;
}

/// The variance of `a`'s AUC, or of its difference from `b`'s. Taking the placements' differences
/// row by row keeps the digits that var(a) + var(b) - 2 cov would lose for similar models.
double variance(const Subject& a, const Subject* b) {
  const Table& table = a.evaluation->table;
  double total = 0;
  for (int label = 0; label < 2; ++label) {
    const kernels::Rows rows{.truth = statistics_of(a).placements[label].view,
                             .prediction = statistics_of(b ? *b : a).placements[label].view,
                             .drop_nan = true};
    const kernels::RegressionSums sums =
        table.reader
            ->regression(table, {&rows, 1},
                         b ? kernels::need_error_spread : kernels::need_target)[0]
            .tally.sums;
    total += (b ? sums.error : sums.target).squared_deviation / (sums.weight - 1) / sums.weight;
  }
  return total;
}

}  // namespace

void add_delong(std::span<const Subject> subjects, const DeLong& options,
                std::span<Contrast> contrasts) {
  const kernels::Range<double>& weights = statistics_of(subjects[0]).tally.weights;
  if (weights.low < weights.high) {
    throw InputError("DeLong's method needs equal weights, and weights varies; use a bootstrap");
  }
  const Interval impossible{.reason = "DeLong's variance needs two rows of each class"};

  for (const Subject& subject : subjects) {
    subject.report().settings.ci = options;
    const bool enough = has_two_of_each(subject);
    const double own = enough ? variance(subject, nullptr) : 0;
    for (Metric& metric : subject.report().metrics) {
      metric.interval =
          enough ? normal_interval(metric.value, own, options.level, {0, 1}) : impossible;
    }
  }
  for (auto& [difference, pair, metrics] : contrasts) {
    Interval& interval = difference.interval.emplace(impossible);
    if (!has_two_of_each(subjects[pair[0]])) continue;
    const double paired = variance(subjects[pair[0]], &subjects[pair[1]]);
    interval = normal_interval(difference.value, paired, options.level,
                               {-kernels::infinity, kernels::infinity});
    if (difference.value == 0) {
      difference.p_value = 1;
    } else if (!interval.degenerate) {
      difference.p_value = 2 * normal_cdf(-std::abs(difference.value) / interval.standard_error);
    }
  }
}

}  // namespace cumetrics::core
