#include "reference/binary.hpp"

#include <algorithm>
#include <stdexcept>

namespace cumetrics::reference {

std::vector<Value> binary(const BinaryRows& rows, const std::vector<std::string>& metrics,
                          const BinarySettings& settings) {
  const bool weighted =
      std::ranges::any_of(rows, [](const BinaryRow& row) { return row.weight != 1; });
  const Counts counts = confusion(rows, settings.threshold);
  OperatingPoints points;
  std::vector<Value> values;
  for (const std::string& name : metrics) {
    const Request request(name);
    std::optional<Value> value = threshold_metric(counts, request);
    if (!value) value = probability_metric(rows, settings.logits, request);
    if (!value) {
      if (points.empty()) points = operating_points(rows);
      value = ranking_metric(points, weighted ? weighted_tie : unweighted_tie, request);
    }
    if (!value) throw std::invalid_argument("the reference has no binary metric " + name);
    values.push_back(*value);
  }
  return values;
}

}  // namespace cumetrics::reference
