#pragma once

#include "host/core/evaluation.hpp"

namespace cumetrics::core {

class RegressionEvaluation final : public Evaluation {
 public:
  RegressionEvaluation(const Inputs& inputs, std::size_t model, const RegressionOptions& options);

  [[nodiscard]] kernels::Column classes() const override;
  void set_units(const std::uint64_t* units) override;
  void resample(const kernels::Draws& draws, Replicates& replicates) const override;

 private:
  kernels::Executor& executor_;
  kernels::Rows rows_;
  /// Each output's absolute errors in order, if a median is resampled.
  std::vector<kernels::Ranking> rankings_;
  /// By request and output: whether the report's value is defined there.
  std::vector<std::vector<bool>> averaged_;
  const std::uint64_t* units_ = nullptr;
};

}  // namespace cumetrics::core
