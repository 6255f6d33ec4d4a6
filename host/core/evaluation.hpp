#pragma once

#include <cumetrics/report.hpp>

#include <memory>
#include <vector>

#include "host/core/inputs.hpp"
#include "host/core/plan.hpp"

namespace cumetrics::core {

/// Each planned metric's value in a series of replicates.
using Replicates = std::vector<std::vector<double>>;

/// One model on one task: its report without intervals, and what it keeps to resample the rows.
class Evaluation {
 public:
  Evaluation() = default;
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  virtual ~Evaluation() = default;

  /// A `kernels::RowClass` a row.
  [[nodiscard]] virtual kernels::Column classes() const = 0;
  /// Call once, and only if the rows' units are not their positions.
  virtual void set_units(const std::uint64_t* units) = 0;
  /// Appends a batch to the series of each of `plan`'s requests.
  virtual void resample(const kernels::Draws& draws, Replicates& replicates) const = 0;

  /// The requests begin with the report's metrics, in order; the points of any bands follow.
  Plan plan;
  /// One for each request.
  std::vector<double> values;
  Report report;
  std::int64_t positive_rows = 0;
};

using Evaluations = std::vector<std::unique_ptr<Evaluation>>;

/// A difference, with the index of each model and of the metric in each one's report.
struct Contrast {
  Difference difference;
  std::array<std::size_t, 2> models;
  std::array<std::size_t, 2> metrics;
};

/// What a report says of its rows and their settings, on any task.
Report start_report(Task task, const kernels::Executor& executor, const kernels::Rows& rows,
                    const kernels::RowCounts& counts);

/// The values of one replicate among `curves`, as `Evidence` takes them.
void read_measures(const kernels::ReplicateCurves& curves, std::int64_t replicate,
                   std::vector<kernels::MeasureResult>& results);

/// Sorts the values of `view` as the scores of one class. The request needs no rule.
kernels::BinaryStatistics rank_values(kernels::Executor& executor, const ArrayView& view,
                                      const ArrayView& weights, bool drop_nan,
                                      kernels::BinaryRequest request);

}  // namespace cumetrics::core
