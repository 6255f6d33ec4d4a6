#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reference/classes.hpp"

namespace cumetrics::reference {

/// Classes are positions in `MulticlassSettings::names`.
struct MulticlassRow {
  std::size_t truth = 0;
  std::size_t predicted = 0;
  /// Empty for a hard label.
  std::vector<Real> scores = {};
  Real weight = 1;
};

using MulticlassRows = std::vector<MulticlassRow>;

struct MulticlassSettings {
  std::vector<std::string> names = {};
  /// A class that can be predicted, but is no row's truth and is in no average.
  std::optional<std::size_t> ignored = {};
  bool logits = false;
};

/// The first of the highest scores.
std::size_t top_class(const std::vector<Real>& scores);

/// Each class but the ignored one.
Classes one_vs_rest(const MulticlassRows& rows, const MulticlassSettings& settings);

/// Row after row, without the ignored class.
std::vector<Real> confusion_matrix(const MulticlassRows& rows, const MulticlassSettings& settings);

/// One value for each name; one class's is named like "f1[cat]". Throws `std::invalid_argument` for
/// an unknown name.
std::vector<Value> multiclass(const MulticlassRows& rows, const std::vector<std::string>& metrics,
                              const MulticlassSettings& settings);

}  // namespace cumetrics::reference
