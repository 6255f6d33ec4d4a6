#include "host/core/delong.hpp"

#include <cumetrics/error.hpp>

#include <cmath>

#include "host/core/binary.hpp"
#include "host/core/intervals.hpp"

namespace cumetrics::core {
namespace {

const kernels::BinaryStatistics& statistics_of(const Evaluation& evaluation) {
  return dynamic_cast<const BinaryEvaluation&>(evaluation).statistics();
}

/// The variance of `a`'s AUC, or of its difference from `b`'s. Taking the placements' differences
/// row by row keeps the digits that var(a) + var(b) - 2 cov would lose for similar models.
double variance(kernels::Executor& executor, const Evaluation& a, const Evaluation* b) {
  double total = 0;
  for (int label = 0; label < 2; ++label) {
    const kernels::Rows rows{.truth = statistics_of(a).placements[label].view,
                             .prediction = statistics_of(b ? *b : a).placements[label].view,
                             .drop_nan = true};
    const kernels::RegressionSums sums =
        executor.regression(rows, b ? kernels::need_error_spread : kernels::need_target)[0]
            .tally.sums;
    total += (b ? sums.error : sums.target).squared_deviation / (sums.weight - 1) / sums.weight;
  }
  return total;
}

}  // namespace

void add_delong(const Inputs& inputs, const Evaluations& evaluations, const DeLong& options,
                std::span<Contrast> contrasts) {
  const kernels::BinaryTally& tally = statistics_of(*evaluations[0]).tally;
  if (tally.weights.low < tally.weights.high) {
    throw InputError("DeLong's method needs equal weights, and weights varies; use a bootstrap");
  }
  const bool enough = std::min(tally.positive_rows, tally.rows.used - tally.positive_rows) >= 2;
  const Interval impossible{.reason = "DeLong's variance needs two rows of each class"};

  for (const auto& evaluation : evaluations) {
    evaluation->report.settings.ci = options;
    const double own = enough ? variance(inputs.executor(), *evaluation, nullptr) : 0;
    for (Metric& metric : evaluation->report.metrics) {
      metric.interval =
          enough ? normal_interval(metric.value, own, options.level, {0, 1}) : impossible;
    }
  }
  for (auto& [difference, models, metrics] : contrasts) {
    Interval& interval = difference.interval.emplace(impossible);
    if (!enough) continue;
    const double paired =
        variance(inputs.executor(), *evaluations[models[0]], evaluations[models[1]].get());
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
