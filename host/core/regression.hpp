#pragma once

#include "host/core/evaluation.hpp"
#include "host/core/row_means.hpp"

namespace cumetrics::core {

class RegressionEvaluation final : public Evaluation {
 public:
  using Options = RegressionOptions;
  static constexpr Task task = Task::regression;

  RegressionEvaluation(Table rows, const Options& options, const RegressionEvaluation* overall);

  [[nodiscard]] std::vector<std::int32_t> classes() const override;
  void set_units(const std::uint64_t* units) override;

 private:
  struct Output {
    /// The absolute errors in order, for a median.
    std::optional<DerivedColumn> errors;
    std::vector<RowMetric> row_metrics;
    /// The target's mean over all the rows.
    double center = 0;
  };

  void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const override;
  void evaluate_output(std::size_t slice, std::size_t index, const kernels::Draws* draws,
                       Results& results) const;

  unsigned needs_ = 0;
  Plan plan_;
  /// By slice, and within a slice by output.
  std::vector<kernels::RegressionStatistics> statistics_;
  std::vector<Output> outputs_;
  /// Those that read all of a row's outputs at once.
  std::vector<RowMetric> row_metrics_;
  const std::uint64_t* units_ = nullptr;
};

}  // namespace cumetrics::core
