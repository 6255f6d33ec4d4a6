#pragma once

#include "host/core/evaluation.hpp"
#include "host/core/groups.hpp"
#include "host/core/plan.hpp"

namespace cumetrics::core {

class BinaryEvaluation final : public Evaluation {
 public:
  using Options = BinaryOptions;
  static constexpr Task task = Task::binary;

  BinaryEvaluation(Table rows, const Options& options, const BinaryEvaluation* overall);

  [[nodiscard]] std::vector<std::int32_t> classes() const override;
  void set_units(const std::uint64_t* units) override;
  [[nodiscard]] const kernels::BinaryTally* tally_of(std::size_t slice,
                                                     const Slot&) const override {
    return &parts_[slice].tally;
  }

  [[nodiscard]] const kernels::BinaryStatistics& statistics(std::size_t slice) const {
    return parts_[slice];
  }

 private:
  void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const override;

  kernels::BinaryRule rule_;
  std::optional<Number> threshold_;
  Plan plan_;
  Parts parts_;
  std::optional<Groups> groups_;
};

/// For a subject of a binary task.
inline const kernels::BinaryStatistics& statistics_of(const Subject& subject) {
  return dynamic_cast<const BinaryEvaluation&>(*subject.evaluation).statistics(subject.slice);
}

}  // namespace cumetrics::core
