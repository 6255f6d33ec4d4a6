#pragma once

#include "host/core/evaluation.hpp"
#include "host/core/one_vs_rest.hpp"
#include "host/core/row_means.hpp"

namespace cumetrics::core {

class MultilabelEvaluation final : public Evaluation {
 public:
  using Options = MultilabelOptions;
  static constexpr Task task = Task::multilabel;

  MultilabelEvaluation(Table rows, const Options& options, const MultilabelEvaluation* overall);

  [[nodiscard]] std::vector<std::int32_t> classes() const override;
  void set_units(const std::uint64_t* units) override;
  [[nodiscard]] const kernels::BinaryTally* tally_of(std::size_t slice,
                                                     const Slot& slot) const override {
    return columns_->tally_of(slice, slot);
  }

 private:
  void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const override;

  /// Checks every column, and settles the threshold and the metrics.
  void check_columns(const Parts& columns, const Options& options);

  kernels::BinaryRule rule_;
  std::optional<Number> threshold_;
  kernels::Column truth_;
  kernels::Column scores_;
  std::unique_ptr<OneVsRest> columns_;
  std::vector<RowMetric> row_metrics_;
};

}  // namespace cumetrics::core
