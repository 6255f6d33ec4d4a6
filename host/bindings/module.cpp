#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cumetrics/cumetrics.hpp>
#include <utility>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/results.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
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

/// `ci` is None, a `DeLong` or a `Bootstrap`, whose clusters come apart as an array.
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

/// `shared` is (y_true, models, metrics, weights, missing, ci, cluster, by, sketch, progress).
template <class Options>
nb::tuple evaluate(PythonContext& context, const nb::tuple& shared, const char* argument,
                   Options options) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(shared[0], "y_true");
  std::vector<Model> models;
  for (const auto& [name, array] : nb::borrow<nb::dict>(shared[1])) {
    models.push_back({nb::cast<std::string>(name), arrays.view(array, argument)});
  }
  options.metrics = metric_names(shared[2]);
  options.weights = arrays.optional_view(shared[3], "weights");
  options.missing = choice<Missing>("missing", shared[4], missing_names);
  options.ci = interval_options(shared[5], arrays.optional_view(shared[6], "cluster"));
  options.by = arrays.optional_view(shared[7], "by");
  options.sketch = option<std::optional<bool>>("sketch", shared[8], "True, False or None");
  context.report_to(shared[9]);
  const Comparison comparison = [&] {
    const nb::gil_scoped_release unlocked;
    return compare(context.context(), truth, models, options);
  }();
  return to_python(comparison);
}

Names curve_names(nb::handle curves) { return option<Names>("curves", curves, "a list of names"); }

// Each task's `own` options are in the order in which they are read.

nb::tuple binary(PythonContext& context, const nb::tuple& shared, const nb::tuple& own) {
  Borrowed arrays;
  return evaluate(context, shared, "y_score",
                  BinaryOptions{.curves = curve_names(own[0]),
                                .positive = number("positive", own[1]),
                                .ignore = number("ignore", own[2]),
                                .threshold = number("threshold", own[3]),
                                .logits = nb::cast<bool>(own[4]),
                                .label_names = nb::cast<Names>(own[5]),
                                .group = arrays.optional_view(own[6], "group")});
}

nb::tuple multiclass(PythonContext& context, const nb::tuple& shared, const nb::tuple& own) {
  std::vector<Number> classes;
  for (const nb::handle label : own[1])
    classes.push_back(number("classes", label).value_or(undefined));
  return evaluate(context, shared, "y_pred",
                  MulticlassOptions{.curves = curve_names(own[0]),
                                    .classes = std::move(classes),
                                    .ignore = number("ignore", own[2]),
                                    .logits = nb::cast<bool>(own[3]),
                                    .label_names = nb::cast<Names>(own[4]),
                                    .confusion_matrix = option<std::optional<bool>>(
                                        "confusion_matrix", own[5], "True, False or None")});
}

nb::tuple multilabel(PythonContext& context, const nb::tuple& shared, const nb::tuple& own) {
  return evaluate(context, shared, "y_score",
                  MultilabelOptions{.curves = curve_names(own[0]),
                                    .threshold = number("threshold", own[1]),
                                    .logits = nb::cast<bool>(own[2]),
                                    .label_names = nb::cast<Names>(own[3])});
}

nb::tuple regression(PythonContext& context, const nb::tuple& shared, const nb::tuple&) {
  return evaluate(context, shared, "y_pred", RegressionOptions{});
}

nb::dict confusion(const nb::list& matrices, nb::handle metrics) {
  Borrowed arrays;
  std::vector<ArrayView> views;
  for (const nb::handle matrix : matrices) views.push_back(arrays.view(matrix, "matrices"));
  return to_python(from_confusion(views, metric_names(metrics)));
}

nb::dict info() {
  const SystemInfo system = system_info();
  nb::dict fields;
  fields["version"] = system.version;
  fields["backends"] = system.gpu.empty() ? std::vector<std::string>{"cpu"}
                                          : std::vector<std::string>{"cpu", "cuda"};
  fields["built_with_cuda"] = system.built_with_cuda;
  fields["gpu"] = system.gpu.empty() ? nb::none() : nb::cast(system.gpu);
  fields["gpu_problem"] = system.gpu.empty() ? nb::cast(system.gpu_problem) : nb::none();
  fields["instruction_set"] = system.instruction_set;
  fields["threads"] = system.threads;
  return fields;
}

nb::list catalog_entries() {
  nb::list entries;
  for (const MetricInfo& m : catalog()) {
    entries.append(nb::make_tuple(m.task, m.family, m.name, nb::tuple(nb::cast(m.aliases)),
                                  m.definition, m.parameter, m.example, m.in_default_set,
                                  m.no_interval));
  }
  return entries;
}

}  // namespace

NB_MODULE(_core, module) {
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<BackendError> backend_error(module, "BackendError", PyExc_RuntimeError);
  input_error.attr("__module__") = "cumetrics";
  backend_error.attr("__module__") = "cumetrics";
  // Each thread's contexts live until the interpreter exits.
  nb::set_leak_warnings(false);

  nb::class_<PythonContext>(module, "Context")
      .def(
          "__init__",
          [](PythonContext* self, nb::handle backend, nb::handle threads) {
            new (self) PythonContext(
                choice<Backend>("backend", backend, std::array{"auto", "cpu", "cuda"}),
                threads.is_none() ? 0 : option<int>("threads", threads, "a number of threads"));
          },
          "backend"_a.none(), "threads"_a.none())
      .def("release_memory", [](PythonContext& self) { self.context().release_memory(); })
      .def("binary", binary)
      .def("multiclass", multiclass)
      .def("multilabel", multilabel)
      .def("regression", regression);
  nb::module_ stand_in = module.def_submodule("stand_in");
  bind_stand_in(stand_in);
  module.def("from_confusion", confusion, "matrices"_a, "metrics"_a.none());
  module.def("info", info);
  module.def("catalog", catalog_entries);
  module.def("same_metric", same_metric);
}

}  // namespace cumetrics::bindings
