#pragma once

#include <cumetrics/report.hpp>

#include "host/core/parts.hpp"
#include "host/core/plan.hpp"
#include "host/core/results.hpp"

namespace cumetrics::core {

/// `view` with each column's rows contiguous; a copy only if they are not.
kernels::Column by_column(kernels::Executor& executor, const ArrayView& view);

/// The elements of `view` as one vector, row after row; a copy only if they are not so already.
kernels::Column flattened(kernels::Executor& executor, const ArrayView& view);

/// Binary metrics of each column of a score matrix, and their averages.
class OneVsRest {
 public:
  struct Target {
    /// What the report calls it.
    std::string name;
    ArrayView truth;
    ArrayView scores;
    kernels::BinaryRule rule;
  };

  /// All of a table's elements as one binary problem, row after row.
  struct Flattened {
    kernels::Column truth;
    kernels::BinaryRule rule;
  };

  /// Computes what the ranking and probability metrics among `requests` need.
  OneVsRest(const Table& table, std::vector<Target> targets, std::span<const Request> requests,
            std::vector<std::string> curves, bool sketch);

  /// Whether `flatten` must be called.
  [[nodiscard]] bool needs_flattening() const { return !micro_plan_.empty() || !curves_.empty(); }
  void flatten(const Flattened& flattened);

  /// With a micro-averaged ranking, this must be called even if the units are the positions.
  void set_units(const std::uint64_t* units);

  /// By target, and within a target by slice.
  [[nodiscard]] const Parts& parts() const { return parts_; }

  [[nodiscard]] const kernels::BinaryTally* tally_of(std::size_t slice, const Slot& slot) const {
    return slot.member ? &parts_[*slot.member * table_.slices() + slice].tally : nullptr;
  }

  void add_curves(std::size_t slice, Report& report) const;

  /// `requests` are among those that it was built for. Returns each replicate's cells by class, if
  /// they are wanted.
  std::vector<Confusion> evaluate(std::size_t slice, const kernels::Draws* draws,
                                  std::span<const Request> requests, bool with_cells,
                                  Results& results) const;

 private:
  [[nodiscard]] kernels::Column repeated(const ArrayView& view) const;

  const Table& table_;
  std::vector<Target> targets_;
  std::vector<std::string> curves_;
  bool sketch_;
  Plan plan_;
  Plan micro_plan_;
  Parts parts_;
  Parts micro_;
};

}  // namespace cumetrics::core
