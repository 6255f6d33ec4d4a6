#pragma once

#include "host/core/parts.hpp"

namespace cumetrics::core {

/// The AUCs of the groups in each slice of a binary table.
class Groups {
 public:
  Groups(const Table& table, kernels::BinaryRule rule);

  void set_units(const std::uint64_t* units) { parts_.set_units(units); }

  /// For the data itself if `draws` is null, and otherwise for each replicate.
  [[nodiscard]] std::vector<kernels::GroupSums> sums(std::size_t slice,
                                                     const kernels::Draws* draws) const;

 private:
  kernels::Executor& executor_;
  Ranks* ranks_;
  Parts parts_;
  std::vector<kernels::GroupSums> sums_;
};

}  // namespace cumetrics::core
