#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/core/definition.hpp"

namespace cumetrics::core {

enum class Task : std::uint8_t { binary, regression };

std::string_view name_of(Task task);

/// A metric as it was asked for.
struct Request {
  std::string name;
  const Definition* definition = nullptr;
  double parameter = 0;
};

/// Throws `InputError`, with the nearest known names or the values that the parameter takes.
Request parse_metric(Task task, std::string_view name);

/// The named metrics without repeats, or the task's default set.
std::vector<Request> parse_metrics(Task task, const std::optional<std::vector<std::string>>& names);

}  // namespace cumetrics::core
