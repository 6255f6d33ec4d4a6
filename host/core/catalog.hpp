#pragma once

#include <cumetrics/options.hpp>
#include <string>
#include <vector>

#include "host/core/definition.hpp"

namespace cumetrics::core {

std::string_view name_of(Task task);

/// How a binary metric covers many classes. Regression outputs average as `macro`.
enum class Averaging : std::uint8_t { none, per_class, macro, weighted, micro };

/// A metric as it was asked for.
struct Request {
  std::string name;
  const Definition* definition = nullptr;
  double parameter = 0;
  Averaging averaging = Averaging::none;
  /// Its first line among a report's.
  std::size_t slot = 0;

  /// Whether it reads a derived column. Without its floor, mape needs only the regression's sums.
  [[nodiscard]] bool of_rows() const {
    return definition->of_rows &&
           (parameter > 0 || definition->of_rows->kind != RowFormula::Kind::floored_relative_error);
  }
  [[nodiscard]] bool in(Family family) const { return definition->family == family; }
};

/// The named metrics without repeats, or the task's default set. Throws `InputError`, with the
/// nearest known names or the values that a parameter takes.
std::vector<Request> parse_metrics(Task task, const MetricNames& names);

}  // namespace cumetrics::core
