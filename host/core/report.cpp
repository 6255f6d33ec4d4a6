#include <cumetrics/catalog.hpp>
#include <cumetrics/report.hpp>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <tuple>

#include "host/core/text.hpp"

namespace cumetrics {
namespace {

template <class Items, class Name>
[[noreturn]] void refuse(std::string_view kind, std::string_view name, const Items& items,
                         Name name_of) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(std::invoke(name_of, item));
  throw std::out_of_range("there is no " + std::string(kind) + " " + core::quoted(name) +
                          " here, " +
                          (names.empty() ? "nor any other" : "only " + core::listed(names)));
}

template <class Map>
const auto& find(std::string_view kind, const Map& map, std::string_view name) {
  const auto found = map.find(name);
  if (found == map.end()) refuse(kind, name, map, &Map::value_type::first);
  return found->second;
}

}  // namespace

const Series& Curve::at(std::string_view name) const { return find("array", arrays, name); }

const Curve& Report::curve(std::string_view name) const { return find("curve", curves, name); }

const Curve& Report::band(std::string_view name) const { return find("band", bands, name); }

const Metric& Report::at(std::string_view name) const {
  auto found = std::ranges::find(metrics, name, &Metric::name);
  if (found == metrics.end()) {
    found = std::ranges::find_if(metrics, [&](auto& m) { return same_metric(m.name, name); });
  }
  if (found == metrics.end()) refuse("metric", name, metrics, &Metric::name);
  return *found;
}

Difference Difference::reversed() const {
  Difference result = *this;
  std::swap(result.a, result.b);
  result.value = 0 - value;
  if (result.interval) {
    Interval& limits = *result.interval;
    std::tie(limits.low, limits.high) = std::pair{0 - limits.high, 0 - limits.low};
    for (double& replicate : limits.replicates) replicate = 0 - replicate;
  }
  return result;
}

const Report& Comparison::at(std::string_view model) const {
  const auto found = std::ranges::find(models, model);
  if (found == models.end()) refuse("model", model, models, std::identity());
  return reports[found - models.begin()];
}

Difference Comparison::difference(std::string_view a, std::string_view b, std::string_view metric,
                                  std::optional<Number> slice) const {
  const std::string& name = at(a).at(at(b).at(metric).name).name;
  for (const Difference& stored : differences) {
    if (stored.metric != name || stored.slice != slice) continue;
    if (stored.a == a && stored.b == b) return stored;
    if (stored.a == b && stored.b == a) return stored.reversed();
  }
  if (slice && a != b) throw std::out_of_range("there is no slice " + core::text_of(*slice));
  throw std::out_of_range("a difference needs two models, and both are " + core::quoted(a));
}

}  // namespace cumetrics
