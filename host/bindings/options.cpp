#include "host/bindings/options.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cumetrics/error.hpp>

#include "host/bindings/results.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using Names = std::vector<std::string>;

template <class Enum, std::size_t Count>
Enum choice(const char* option, nb::handle value, const std::array<const char*, Count>& names) {
  std::string_view text;
  nb::try_cast(value, text);
  std::string choices;
  for (std::size_t i = 0; i < Count; ++i) {
    if (text == names[i]) return static_cast<Enum>(i);
    choices += std::string(i == 0 ? "\"" : i + 1 < Count ? ", \"" : " or \"") + names[i] + '"';
  }
  throw InputError(std::string(option) + " is " + nb::repr(value).c_str() + "; it must be " +
                   choices);
}

template <class T>
T option(const char* name, nb::handle value, const char* expected) {
  T result{};
  if (nb::try_cast(value, result)) return result;
  throw InputError(std::string(name) + " is " + nb::repr(value).c_str() + "; it must be " +
                   expected);
}

std::optional<Number> number(const char* name, nb::handle value) {
  if (value.is_none()) return {};
  if (PyIndex_Check(value.ptr())) {
    if (std::int64_t whole = 0; nb::try_cast(value, whole)) return whole;
    if (std::uint64_t whole = 0; nb::try_cast(value, whole)) return whole;
  }
  return option<double>(name, value, "a number");
}

Names curve_names(nb::handle curves) { return option<Names>("curves", curves, "a list of names"); }

std::optional<bool> switch_of(const char* name, nb::handle value) {
  return option<std::optional<bool>>(name, value, "True, False or None");
}

/// Each task's `own` options are in the order in which they are read.
TaskOptions own_options(std::string_view task, const nb::tuple& own) {
  if (task == "binary") {
    return BinaryOptions{.curves = curve_names(own[0]),
                         .positive = number("positive", own[1]),
                         .ignore = number("ignore", own[2]),
                         .threshold = number("threshold", own[3]),
                         .logits = nb::cast<bool>(own[4]),
                         .label_names = nb::cast<Names>(own[5])};
  }
  if (task == "multiclass") {
    return MulticlassOptions{.curves = curve_names(own[0]),
                             .classes = class_labels(own[1]),
                             .ignore = number("ignore", own[2]),
                             .logits = nb::cast<bool>(own[3]),
                             .label_names = nb::cast<Names>(own[4]),
                             .confusion_matrix = switch_of("confusion_matrix", own[5])};
  }
  if (task == "multilabel") {
    return MultilabelOptions{.curves = curve_names(own[0]),
                             .threshold = number("threshold", own[1]),
                             .logits = nb::cast<bool>(own[2]),
                             .label_names = nb::cast<Names>(own[3])};
  }
  return RegressionOptions{};
}

}  // namespace

IntervalOptions interval_options(nb::handle ci, std::optional<ArrayView> cluster) {
  if (ci.is_none()) return {};
  const auto level = option<double>("level", ci.attr("level"), "a number");
  if (!nb::hasattr(ci, "replicates")) return DeLong{level};
  return Bootstrap{
      option<std::int64_t>("replicates", ci.attr("replicates"), "an integer"),
      level,
      choice<Method>("method", ci.attr("method"), method_names),
      choice<Resampling>("resampling", ci.attr("resampling"), resampling_names),
      static_cast<bool>(nb::bool_(ci.attr("stratified"))),
      cluster,
      option<std::uint64_t>("seed", ci.attr("seed"), "an integer from 0 to 2**64 - 1")};
}

MetricNames metric_names(nb::handle names) {
  if (names.is_none()) return {};
  return option<Names>("metrics", names, "a list of names");
}

std::vector<Number> class_labels(nb::handle labels) {
  std::vector<Number> classes;
  for (const nb::handle label : labels) {
    classes.push_back(number("classes", label).value_or(undefined));
  }
  return classes;
}

TaskOptions task_options(const nb::tuple& options, std::optional<ArrayView> cluster) {
  TaskOptions result =
      own_options(nb::cast<std::string_view>(options[0]), nb::borrow<nb::tuple>(options[1]));
  std::visit(
      [&](auto& own) {
        own.metrics = metric_names(options[2]);
        own.missing = choice<Missing>("missing", options[3], missing_names);
        own.ci = interval_options(options[4], cluster);
        own.sketch = switch_of("sketch", options[5]);
      },
      result);
  return result;
}

ContextOptions context_options(nb::handle backend, nb::handle threads) {
  return {choice<Backend>("backend", backend, std::array{"auto", "cpu", "cuda"}),
          threads.is_none() ? 0 : option<int>("threads", threads, "a number of threads")};
}

}  // namespace cumetrics::bindings
