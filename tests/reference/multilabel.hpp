#pragma once

#include <string>
#include <vector>

#include "reference/classes.hpp"

namespace cumetrics::reference {

struct MultilabelRow {
  /// One for each label, of weight 1.
  BinaryRows labels = {};
  Real weight = 1;
};

using MultilabelRows = std::vector<MultilabelRow>;

struct MultilabelSettings : BinarySettings {
  std::vector<std::string> names = {};
};

Classes one_vs_rest(const MultilabelRows& rows, const MultilabelSettings& settings);

/// One value for each name; one label's is named like "f1[cat]". Throws `std::invalid_argument` for
/// an unknown name.
std::vector<Value> multilabel(const MultilabelRows& rows, const std::vector<std::string>& metrics,
                              const MultilabelSettings& settings);

}  // namespace cumetrics::reference
