#include "host/core/regression.hpp"

#include "host/core/ranks/ranks.hpp"
#include "host/core/sketches.hpp"

namespace cumetrics::core {

RegressionEvaluation::RegressionEvaluation(Table rows, const Options& options,
                                           const RegressionEvaluation* overall)
    : Evaluation(std::move(rows)), outputs_(table.rows.truth.columns) {
  kernels::Executor& executor = *table.executor;
  requests_ = parse_metrics(task, options.metrics);
  for (Request& request : requests_) {
    needs_ |= request.definition->needs;
    if (outputs_.size() > 1 && request.in(Family::regression)) request.averaging = Averaging::macro;
  }
  slots = assign_slots(requests_, "outputs");
  plan_ = Plan(requests_, [](const Request& request) { return !request.of_rows(); });
  passes = std::ssize(outputs_) * std::ssize(requests_) / 4 + 1;

  std::vector<kernels::Rows> segments;
  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    for (std::int64_t j = 0; j < std::ssize(outputs_); ++j)
      segments.push_back(table.slice(table.rows, slice).output(j));
  }
  statistics_ = table.reader->regression(table, segments, needs_);
  if (overall == nullptr) {
    table.check(faults_of_columns<kernels::RegressionStatistics>(statistics_),
                statistics_[0].tally.sums.weight);
  }

  const kernels::RowRule rule{kernels::encoding_of(table.rows.prediction.dtype)};
  for (std::size_t j = 0; j < outputs_.size(); ++j) {
    Output& output = outputs_[j];
    const kernels::Rows own = table.rows.output(static_cast<std::int64_t>(j));
    output.center = overall != nullptr ? overall->outputs_[j].center
                                       : statistics_[j].tally.sums.target.mean.value;
    if (!plan_.measures.empty()) {
      output.errors.emplace(table, "errors", executor.absolute_errors(own),
                            kernels::BinaryRequest{.measures = plan_.measures});
    }
    for (const Request& request : requests_) {
      if (!request.in(Family::regression) || !request.of_rows()) continue;
      output.row_metrics.emplace_back(table, own.truth, own.prediction, rule, request,
                                      output.center);
    }
  }
  for (const Request& request : requests_) {
    if (!request.in(Family::rows)) continue;
    row_metrics_.emplace_back(table, table.rows.truth, table.rows.prediction, rule, request);
  }
  const RowSample sample =
      overall == nullptr && wants_sketch(options) ? table.reader->sample(table) : RowSample();
  if (!table.reader->wants_reports()) return;

  for (std::size_t slice = 0; slice < table.slices(); ++slice) {
    start_report(task, statistics_[slice * outputs_.size()].tally.rows);
  }
  sample.add_to(reports[0]);
  fill_reports(slots.size());
}

std::vector<std::int32_t> RegressionEvaluation::classes() const {
  return row_classes(*table.executor, table.rows.output(0),
                     {kernels::encoding_of(table.rows.truth.dtype),
                      kernels::encoding_of(table.rows.prediction.dtype)});
}

void RegressionEvaluation::set_units(const std::uint64_t* units) {
  units_ = units;
  for (Output& output : outputs_) {
    if (output.errors) output.errors->parts.set_units(units);
    for (RowMetric& metric : output.row_metrics) metric.set_units(units);
  }
  for (RowMetric& metric : row_metrics_) metric.set_units(units);
}

void RegressionEvaluation::evaluate(std::size_t slice, const kernels::Draws* draws,
                                    Results& results) const {
  for (std::size_t j = 0; j < outputs_.size(); ++j) evaluate_output(slice, j, draws, results);
  for (const RowMetric& metric : row_metrics_) {
    results.add_all(metric.request, 0, metric.values(slice, draws, reports[slice].rows));
  }
}

void RegressionEvaluation::evaluate_output(std::size_t slice, std::size_t index,
                                           const kernels::Draws* draws, Results& results) const {
  const Output& output = outputs_[index];
  if (plan_.empty() && output.row_metrics.empty()) return;
  std::vector sums = {statistics_[slice * outputs_.size() + index].tally.sums};
  if (draws != nullptr) {
    sums = merged(table.ranks,
                  table.executor->resample_regression(
                      table.slice(table.rows, slice).output(static_cast<std::int64_t>(index)),
                      needs_, units_ != nullptr ? units_ + table.starts[slice] : nullptr, *draws));
  }
  const Samples errors =
      output.errors ? output.errors->parts.sample(slice, draws, false) : Samples();
  for (std::int64_t replicate = 0; replicate < results.count(); ++replicate) {
    Evidence evidence = errors[replicate];
    evidence.sums = &sums[replicate];
    for (const Request& request : requests_) {
      if (request.of_rows()) continue;
      results.add_member(replicate, request, index, plan_.evaluate(request, evidence), 1);
    }
  }
  for (const RowMetric& metric : output.row_metrics) {
    results.add_all(metric.request, index, metric.values(slice, draws, reports[slice].rows, sums));
  }
}

}  // namespace cumetrics::core
