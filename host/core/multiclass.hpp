#pragma once

#include "host/core/evaluation.hpp"
#include "host/core/one_vs_rest.hpp"
#include "host/core/pairs.hpp"
#include "host/core/row_means.hpp"

namespace cumetrics::core {

class MulticlassEvaluation final : public Evaluation {
 public:
  using Options = MulticlassOptions;
  static constexpr Task task = Task::multiclass;

  MulticlassEvaluation(Table rows, const Options& options, const MulticlassEvaluation* overall);

  [[nodiscard]] std::vector<std::int32_t> classes() const override;
  void set_units(const std::uint64_t* units) override;
  [[nodiscard]] const kernels::BinaryTally* tally_of(std::size_t slice,
                                                     const Slot& slot) const override {
    return one_vs_rest_ ? one_vs_rest_->tally_of(slice, slot) : nullptr;
  }

 private:
  void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const override;

  void keep_supported(const Options& options);
  void rank_columns(const Options& options, const std::vector<std::string>& names, bool sketch);
  [[nodiscard]] Series matrix_of(std::size_t slice) const;

  CountedClasses counted_;
  kernels::RowRule row_rule_;
  std::optional<OneVsRest> one_vs_rest_;
  std::optional<Pairs> pairs_;
  std::vector<RowMetric> row_metrics_;
  const std::uint64_t* units_ = nullptr;
};

}  // namespace cumetrics::core
