#pragma once

#include <string_view>
#include <vector>

namespace cumetrics {

struct MetricInfo {
  /// "binary", "multiclass", "multilabel" or "regression".
  std::string_view task;
  /// The statistics that it comes from. The binary "threshold" and "ranking" families also serve
  /// multiclass and multilabel, and "probability" multilabel: for each class, or ending in _macro,
  /// _micro or _weighted.
  std::string_view family;
  std::string_view name;
  std::vector<std::string_view> aliases;
  std::string_view definition;
  /// What follows `@`, and a request that shows it; both empty if the metric takes no parameter.
  std::string_view parameter;
  std::string_view example;
  bool in_default_set = false;
  /// Why the bootstrap gives this metric no interval; empty if it gives one.
  std::string_view no_interval;
};

/// Every metric, in the order of the documentation.
const std::vector<MetricInfo>& catalog();

/// Whether two names, such as an alias and its metric, ask for the same thing.
bool same_metric(std::string_view a, std::string_view b);

}  // namespace cumetrics
