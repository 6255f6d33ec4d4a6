#include "host/core/evaluation.hpp"

namespace cumetrics::core {

Report start_report(Task task, const kernels::Executor& executor, const kernels::Rows& rows,
                    const kernels::RowCounts& counts) {
  Report report;
  report.task = name_of(task);
  report.backend = executor.backend();
  report.rows = counts.used;
  report.dropped = counts.dropped;
  report.ignored = counts.ignored;
  report.settings.weighted = rows.weighted();
  report.settings.missing = rows.drop_nan ? Missing::drop : Missing::error;
  return report;
}

void read_measures(const kernels::ReplicateCurves& curves, std::int64_t replicate,
                   std::vector<kernels::MeasureResult>& results) {
  for (std::size_t m = 0; m < results.size(); ++m) {
    results[m].value = curves.values[replicate * results.size() + m];
  }
}

kernels::BinaryStatistics rank_values(kernels::Executor& executor, const ArrayView& view,
                                      const ArrayView& weights, bool drop_nan,
                                      kernels::BinaryRequest request) {
  // The values stand in for the labels too: with no positive label, every row is a negative.
  request.rule = {kernels::encoding_of(view.dtype), kernels::encoding_of(view.dtype)};
  return executor.binary({view, view, weights, {}, drop_nan}, request);
}

}  // namespace cumetrics::core
