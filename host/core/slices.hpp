#pragma once

#include "host/core/inputs.hpp"

namespace cumetrics::core {

/// The rows of a call gathered by their `by` key, so that each slice is a range of them.
class Slices {
 public:
  explicit Slices(const Inputs& inputs);

  [[nodiscard]] Table table(std::size_t model) const;

  /// The gathered rows' units, given the input rows': null where those are their positions.
  const std::uint64_t* units(const std::uint64_t* of_rows);

  /// By slice; they fall.
  std::vector<Number> keys;

 private:
  /// For the keys that only other ranks have.
  void add_empty_slices(const std::vector<Number>& ascending);
  ArrayView gathered(const ArrayView& view);

  const Inputs& inputs_;
  kernels::Partition partition_;
  std::vector<kernels::Column> columns_;
  Table shared_;
  std::vector<ArrayView> predictions_;
};

}  // namespace cumetrics::core
