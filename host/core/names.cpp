#include "host/core/names.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cumetrics/error.hpp>
#include <map>
#include <numeric>

#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

constexpr std::array tasks = {Task::binary, Task::multiclass, Task::multilabel, Task::regression};
constexpr std::array<std::pair<std::string_view, Averaging>, 3> endings = {
    {{"_macro", Averaging::macro},
     {"_weighted", Averaging::weighted},
     {"_micro", Averaging::micro}}};

struct Meaning {
  const Definition* definition = nullptr;
  Averaging averaging = Averaging::none;

  bool operator==(const Meaning&) const = default;
};
using Names = std::map<std::string, Meaning, std::less<>>;

/// A task's own names come first; the binary ones then extend to many classes.
Names names_for(Task task) {
  Names names;
  const auto add = [&](const Definition& definition, std::string_view ending, Averaging averaging) {
    std::vector<std::string_view> bases = definition.aliases;
    bases.push_back(definition.name);
    if (definition.name == "roc_auc" && task == Task::multiclass) bases.emplace_back("roc_auc_ovr");
    for (const std::string_view base : bases) {
      names.emplace(std::string(base) += ending, Meaning{&definition, averaging});
    }
  };
  for (const Definition& definition : definitions()) {
    if (definition.task == task) add(definition, "", Averaging::none);
  }
  if (task != Task::multiclass && task != Task::multilabel) return names;
  // A softmax's classes are not independent probabilities, as a multilabel model's are.
  const Family last = task == Task::multilabel ? Family::probability : Family::ranking;
  for (const Definition& definition : definitions()) {
    if (definition.family > last) continue;
    add(definition, "", Averaging::per_class);
    for (const auto& [ending, averaging] : endings) add(definition, ending, averaging);
  }
  return names;
}

const Names& names_of(Task task) {
  static const std::array by_task = {names_for(tasks[0]), names_for(tasks[1]), names_for(tasks[2]),
                                     names_for(tasks[3])};
  return by_task.at(static_cast<int>(task));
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
  for (const Task other : tasks) {
    if (!names_of(other).contains(name)) continue;
    throw InputError("metrics has " + quoted(name) + ", which is a " + std::string(name_of(other)) +
                     " metric, not a " + std::string(name_of(task)) + " one");
  }
  std::string wanted(name.substr(0, 100));
  for (char& letter : wanted) letter = static_cast<char>(std::tolower(letter & 0xff));
  // A name that holds the request or is held by it, as "auc" in "roc_auc", comes first.
  std::multimap<std::pair<bool, std::size_t>, std::string> ranked;
  for (const auto& [known, meaning] : names_of(task)) {
    const bool related = known.find(wanted) != std::string::npos || wanted.starts_with(known);
    const std::size_t distance = edit_distance(wanted, known);
    const Parameter& parameter = meaning.definition->parameter;
    const std::string_view example =
        parameter.accepts && !parameter.otherwise ? parameter.example : "@";
    ranked.emplace(std::pair{!related && distance > 1, distance},
                   example == "@" ? known : known + std::string(example.substr(example.find('@'))));
  }
  std::vector<std::string> nearest;
  for (auto it = ranked.begin(); nearest.size() < 3; ++it) nearest.push_back(it->second);
  throw InputError("metrics has the unknown name " + quoted(name.substr(0, 100)) +
                   "; the nearest " + std::string(name_of(task)) + " metrics are " +
                   listed(nearest));
}

/// The parameter after the name, or nothing if it is missing or not one that the metric takes.
std::optional<double> parse_parameter(const Parameter& parameter, std::string_view suffix) {
  if (suffix.empty())
    return parameter.accepts != nullptr ? parameter.otherwise : parameter.otherwise.value_or(0);
  double value = 0;
  const char* const end = suffix.data() + suffix.size();
  const auto [stop, error] = std::from_chars(suffix.data() + 1, end, value);
  const bool read = error == std::errc() && stop == end;
  if (read && parameter.accepts != nullptr && parameter.accepts(value)) return value;
  return {};
}

struct Parsed {
  /// Without the parameter.
  std::string base;
  /// The definition is null for an unknown name.
  Meaning meaning;
  std::optional<double> parameter;
};

Parsed look_up(Task task, std::string_view name) {
  Parsed parsed{std::string(name.substr(0, name.find('@'))), {}, {}};
  std::string_view suffix = name.substr(parsed.base.size());
  // The average may follow the parameter, as in fbeta@2_macro.
  for (const auto& [ending, averaging] : endings) {
    if (!suffix.ends_with(ending)) continue;
    parsed.base += ending;
    suffix.remove_suffix(ending.size());
  }
  const auto found = names_of(task).find(parsed.base);
  if (found == names_of(task).end()) return parsed;
  parsed.meaning = found->second;
  parsed.parameter = parse_parameter(parsed.meaning.definition->parameter, suffix);
  return parsed;
}

Request parse_metric(Task task, const std::string& name) {
  const auto [base, meaning, parameter] = look_up(task, name);
  if (meaning.definition == nullptr) refuse_unknown(task, base);
  if (parameter) return {name, meaning.definition, *parameter, meaning.averaging};
  const Parameter& rule = meaning.definition->parameter;
  throw InputError("metrics has " + quoted(name) + ", but " + base +
                   (rule.accepts == nullptr
                        ? " takes no parameter"
                        : " takes a number after @ (" + std::string(rule.meaning) + "), as in " +
                              base + std::string(rule.example.substr(rule.example.find('@')))));
}

}  // namespace

const Definition& binary_metric(std::string_view name) {
  return *names_of(Task::binary).find(name)->second.definition;
}

std::vector<Request> parse_metrics(Task task, const MetricNames& names) {
  std::vector<Request> requests;
  for (const std::string& name : names ? *names : default_metrics(task)) {
    if (std::ranges::find(requests, name, &Request::name) != requests.end()) continue;
    requests.push_back(parse_metric(task, name));
  }
  return requests;
}

}  // namespace cumetrics::core

bool cumetrics::same_metric(std::string_view a, std::string_view b) {
  const std::string_view metric_a = a.substr(0, a.find('['));
  const std::string_view metric_b = b.substr(0, b.find('['));
  if (a.substr(metric_a.size()) != b.substr(metric_b.size())) return false;
  // Two names that one task takes for aliases may be different metrics in another.
  bool same = false;
  for (const core::Task task : core::tasks) {
    const core::Parsed first = core::look_up(task, metric_a);
    const core::Parsed second = core::look_up(task, metric_b);
    same |=
        first.parameter && first.parameter == second.parameter && first.meaning == second.meaning;
  }
  return same;
}
