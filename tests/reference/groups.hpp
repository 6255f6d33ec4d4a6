#pragma once

#include <string>
#include <vector>

#include "reference/binary.hpp"

namespace cumetrics::reference {

struct Group {
  /// In a replicate, with repeats.
  BinaryRows rows = {};
  /// The weight of the group's rows before resampling.
  Real original_weight = 0;
};

/// A mean of the AUC of the groups that have both classes. Throws `std::invalid_argument` for an
/// unknown name.
Value group_metric(const std::vector<Group>& groups, const std::string& name);

}  // namespace cumetrics::reference
