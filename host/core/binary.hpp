#pragma once

#include "host/core/evaluation.hpp"

namespace cumetrics::core {

class BinaryEvaluation final : public Evaluation {
 public:
  BinaryEvaluation(const Inputs& inputs, std::size_t model, const BinaryOptions& options);

  [[nodiscard]] kernels::Column classes() const override;
  void set_units(const std::uint64_t* units) override;
  void resample(const kernels::Draws& draws, Replicates& replicates) const override;

  [[nodiscard]] const kernels::BinaryStatistics& statistics() const { return statistics_; }

 private:
  /// Which requests the scores support. One that the user named and they do not is an error.
  std::vector<bool> supported(const std::string& argument, const BinaryOptions& options);
  void add_curves(const std::vector<std::string>& names);

  kernels::Executor& executor_;
  kernels::Rows rows_;
  kernels::BinaryRule rule_;
  kernels::BinaryStatistics statistics_;
  const std::uint64_t* units_ = nullptr;
};

}  // namespace cumetrics::core
