#include "host/core/catalog.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <numeric>

#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

constexpr std::array family_names = {"threshold", "ranking", "probability", "regression"};

Task task_of(const Definition& definition) {
  return definition.family == Family::regression ? Task::regression : Task::binary;
}

/// In the order in which a default report shows them.
const std::vector<Definition>& definitions() {
  static const std::vector<Definition> all = [] {
    std::vector<Definition> joined;
    const auto add = [&](Family family, std::vector<Definition> members) {
      for (Definition& member : members) joined.emplace_back(std::move(member)).family = family;
    };
    add(Family::ranking, ranking_metrics());
    add(Family::threshold, threshold_metrics());
    add(Family::probability, probability_metrics());
    add(Family::regression, regression_metrics());
    return joined;
  }();
  return all;
}

const std::map<std::string_view, const Definition*>& by_name() {
  static const auto index = [] {
    std::map<std::string_view, const Definition*> names;
    for (const Definition& definition : definitions()) {
      names[definition.name] = &definition;
      for (const std::string_view alias : definition.aliases) names[alias] = &definition;
    }
    return names;
  }();
  return index;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

[[noreturn]] void refuse_unknown(Task task, std::string_view name) {
  std::string wanted(name.substr(0, 100));
  for (char& letter : wanted) letter = static_cast<char>(std::tolower(letter & 0xff));
  // A name that holds the request or is held by it, as "auc" in "roc_auc", comes first.
  std::multimap<std::pair<bool, std::size_t>, std::string> ranked;
  for (const auto& [known, definition] : by_name()) {
    if (task_of(*definition) != task) continue;
    const bool related = known.find(wanted) != std::string::npos || wanted.starts_with(known);
    const std::size_t distance = edit_distance(wanted, known);
    const bool needs_parameter = definition->parameter.accepts && !definition->parameter.otherwise;
    ranked.emplace(std::pair{!related && distance > 1, distance},
                   needs_parameter ? definition->parameter.example : known);
  }
  std::vector<std::string> nearest;
  for (auto it = ranked.begin(); nearest.size() < 3; ++it) nearest.push_back(it->second);
  throw InputError("metrics has the unknown name " + quoted(name.substr(0, 100)) +
                   "; the nearest " + std::string(name_of(task)) + " metrics are " +
                   listed(nearest));
}

/// The parameter after the name, or nothing if it is missing or not one that the metric takes.
std::optional<double> parse_parameter(const Parameter& parameter, std::string_view suffix) {
  if (suffix.empty()) return parameter.accepts != nullptr ? parameter.otherwise : 0.;
  double value = 0;
  const char* const end = suffix.data() + suffix.size();
  const auto [stop, error] = std::from_chars(suffix.data() + 1, end, value);
  const bool read = error == std::errc() && stop == end;
  if (read && parameter.accepts != nullptr && parameter.accepts(value)) return value;
  return {};
}

/// The definition is null for an unknown name.
std::pair<const Definition*, std::optional<double>> look_up(std::string_view name) {
  const std::string_view base = name.substr(0, name.find('@'));
  const auto found = by_name().find(base);
  if (found == by_name().end()) return {};
  return {found->second, parse_parameter(found->second->parameter, name.substr(base.size()))};
}

}  // namespace

std::string_view name_of(Task task) { return task == Task::binary ? "binary" : "regression"; }

Request parse_metric(Task task, std::string_view name) {
  const auto [definition, parameter] = look_up(name);
  if (definition == nullptr) refuse_unknown(task, name.substr(0, name.find('@')));
  if (task_of(*definition) != task) {
    throw InputError("metrics has " + quoted(name) + ", which is a " +
                     std::string(name_of(task_of(*definition))) + " metric, not a " +
                     std::string(name_of(task)) + " one");
  }
  if (parameter) return {std::string(name), definition, *parameter};
  const Parameter& rule = definition->parameter;
  throw InputError("metrics has " + quoted(name) + ", but " + std::string(definition->name) +
                   (rule.accepts == nullptr
                        ? " takes no parameter"
                        : " takes a number after @ (" + std::string(rule.meaning) + "), as in " +
                              std::string(rule.example)));
}

std::vector<Request> parse_metrics(Task task,
                                   const std::optional<std::vector<std::string>>& names) {
  std::vector<Request> requests;
  if (!names) {
    for (const Definition& definition : definitions()) {
      if (!definition.by_default || task_of(definition) != task) continue;
      requests.push_back(parse_metric(task, definition.name));
    }
    return requests;
  }
  for (const std::string& name : *names) {
    if (std::ranges::find(requests, name, &Request::name) != requests.end()) continue;
    requests.push_back(parse_metric(task, name));
  }
  return requests;
}

}  // namespace cumetrics::core

bool cumetrics::same_metric(std::string_view a, std::string_view b) {
  const auto first = core::look_up(a);
  return first.second && first == core::look_up(b);
}

const std::vector<cumetrics::MetricInfo>& cumetrics::catalog() {
  static const std::vector<MetricInfo> entries = [] {
    std::vector<MetricInfo> all;
    for (const core::Definition& d : core::definitions()) {
      all.push_back({name_of(core::task_of(d)), core::family_names.at(static_cast<int>(d.family)),
                     d.name, d.aliases, d.text, d.parameter.meaning, d.parameter.example,
                     d.by_default, d.no_interval});
    }
    return all;
  }();
  return entries;
}
