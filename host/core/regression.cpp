#include "host/core/regression.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cmath>

#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

/// One metric over the outputs. Any NaN that is added makes it NaN.
class OverOutputs {
 public:
  void add(double value) {
    sum_ += value;
    largest_ = std::max(largest_, value);
    ++count_;
  }

  [[nodiscard]] double value(const Definition& definition) const {
    const auto mean = static_cast<double>(sum_ / count_);
    return definition.largest_over_outputs && !std::isnan(mean) ? largest_ : mean;
  }

 private:
  long double sum_ = 0;
  double largest_ = -kernels::infinity;
  std::int64_t count_ = 0;
};

/// Every output's read sees the same weights, whose faults count once.
kernels::Faults all_faults(const std::vector<kernels::RegressionStatistics>& outputs) {
  kernels::Faults faults;
  for (const auto& output : outputs) faults = merge(faults, output.faults);
  using enum kernels::Fault;
  for (const auto kind : {weight_nan, weight_infinite, weight_negative}) {
    faults.count[static_cast<int>(kind)] /= outputs.size();
  }
  return faults;
}

}  // namespace

RegressionEvaluation::RegressionEvaluation(const Inputs& inputs, std::size_t model,
                                           const RegressionOptions& options)
    : executor_(inputs.executor()), rows_(inputs.rows(model)) {
  plan = Plan(parse_metrics(Task::regression, options.metrics));
  const auto outputs = executor_.regression(rows_, plan.regression_needs);
  inputs.check(model, all_faults(outputs), outputs[0].tally.sums.weight);
  report = start_report(Task::regression, executor_, rows_, outputs[0].tally.rows);
  for (const Request& request : plan.requests) report.metrics.push_back({request.name});
  averaged_.resize(plan.requests.size());

  std::vector<OverOutputs> combined(plan.requests.size());
  for (std::int64_t output = 0; output < std::ssize(outputs); ++output) {
    kernels::BinaryStatistics errors;
    if (!plan.measures.empty() && report.rows > 0) {
      const bool resampled = std::holds_alternative<Bootstrap>(options.ci);
      const kernels::Column sizes = executor_.absolute_errors(rows_.output(output));
      errors = rank_values(executor_, sizes.view, rows_.weights, true,
                           {.measures = plan.measures, .keep_ranking = resampled});
      if (resampled) rankings_.push_back(errors.ranking);
    }
    errors.measures.resize(plan.measures.size());

    for (std::size_t i = 0; i < plan.requests.size(); ++i) {
      const Value value = plan.evaluate(
          i, {.all = errors.all, .results = errors.measures, .sums = &outputs[output].tally.sums});
      Metric& metric = report.metrics[i];
      if (outputs.size() > 1) metric.per_output.push_back(value.value);
      // An output that overflowed has a huge error, and leaving it out would flatter the model.
      averaged_[i].push_back(value.reason == nullptr || value.reason == std::string_view(overflow));
      if (averaged_[i].back()) combined[i].add(value.value);
      metric.left_out += !averaged_[i].back() && outputs.size() > 1;
      if (value.reason != nullptr && metric.reason != overflow) metric.reason = value.reason;
    }
  }

  for (std::size_t i = 0; i < plan.requests.size(); ++i) {
    Metric& metric = report.metrics[i];
    metric.value = values.emplace_back(combined[i].value(*plan.requests[i].definition));
    if (metric.left_out == 0 || std::isnan(metric.value)) continue;
    metric.reason = "leaves out " + std::to_string(metric.left_out) + " of " +
                    counted(std::ssize(outputs), "output") + ", where " + metric.reason;
  }
}

kernels::Column RegressionEvaluation::classes() const {
  return executor_.classes(rows_.output(0), {kernels::encoding_of(rows_.truth.dtype),
                                             kernels::encoding_of(rows_.prediction.dtype)});
}

void RegressionEvaluation::set_units(const std::uint64_t* units) {
  units_ = units;
  for (kernels::Ranking& ranking : rankings_) executor_.renumber(ranking, units);
}

void RegressionEvaluation::resample(const kernels::Draws& draws, Replicates& replicates) const {
  const std::size_t metrics = plan.requests.size();
  std::vector<OverOutputs> combined(draws.count * metrics);
  std::vector<kernels::MeasureResult> results(plan.measures.size());
  for (std::int64_t output = 0; output < rows_.truth.columns; ++output) {
    const auto sums =
        executor_.resample_regression(rows_.output(output), plan.regression_needs, units_, draws);
    kernels::ReplicateCurves curves;
    if (!results.empty())
      curves = executor_.resample_curve(rankings_[output], plan.measures, draws);
    for (std::int64_t replicate = 0; replicate < draws.count; ++replicate) {
      read_measures(curves, replicate, results);
      const Evidence evidence{.results = results, .sums = &sums[replicate]};
      for (std::size_t i = 0; i < metrics; ++i) {
        // A replicate averages the same outputs as the report, or is undefined.
        if (!averaged_[i][output]) continue;
        combined[replicate * metrics + i].add(plan.evaluate(i, evidence).value);
      }
    }
  }
  for (std::size_t entry = 0; entry < combined.size(); ++entry) {
    const std::size_t i = entry % metrics;
    replicates[i].push_back(combined[entry].value(*plan.requests[i].definition));
  }
}

}  // namespace cumetrics::core
