#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cumetrics/cumetrics.hpp>
#include <utility>

#include "host/bindings/arrays.hpp"
#include "host/bindings/results.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Names = std::optional<std::vector<std::string>>;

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

/// A context that computes without the GIL, and takes it back only to report progress.
class PythonContext {
 public:
  PythonContext(nb::handle backend, int threads)
      : context_({.backend = choice<Backend>("backend", backend, std::array{"auto", "cpu", "cuda"}),
                  .threads = threads,
                  .progress = [this](double fraction) { on_progress(fraction); }}) {}

  void release_memory() { context_.release_memory(); }

  nb::tuple binary(nb::handle y_true, const nb::dict& models, const nb::tuple& shared,
                   std::vector<std::string> curves, nb::handle positive, nb::handle ignore,
                   nb::handle threshold, bool logits, std::vector<std::string> label_names) {
    return evaluate(y_true, models, "y_score", shared,
                    BinaryOptions{.curves = std::move(curves),
                                  .positive = number("positive", positive),
                                  .ignore = number("ignore", ignore),
                                  .threshold = number("threshold", threshold),
                                  .logits = logits,
                                  .label_names = std::move(label_names)});
  }

  nb::tuple regression(nb::handle y_true, const nb::dict& models, const nb::tuple& shared) {
    return evaluate(y_true, models, "y_pred", shared, RegressionOptions{});
  }

 private:
  /// `shared` is (metrics, weights, missing, ci, cluster, progress).
  template <class Options>
  nb::tuple evaluate(nb::handle y_true, const nb::dict& predictions, const std::string& argument,
                     const nb::tuple& shared, Options options) {
    Borrowed arrays;
    const ArrayView truth = arrays.view(y_true, "y_true");
    std::vector<Model> models;
    for (const auto& [name, array] : predictions) {
      models.push_back({nb::cast<std::string>(name), arrays.view(array, argument)});
    }
    options.metrics = option<Names>("metrics", shared[0], "a list of names");
    options.weights = arrays.optional_view(shared[1], "weights");
    options.missing = choice<Missing>("missing", shared[2], missing_names);
    options.ci = interval_options(shared[3], arrays.optional_view(shared[4], "cluster"));
    progress_ = shared[5];
    const Comparison comparison = [&] {
      const nb::gil_scoped_release unlocked;
      return compare(context_, truth, models, options);
    }();
    return to_python(comparison);
  }

  void on_progress(double fraction) {
    const nb::gil_scoped_acquire locked;
    // A signal handler or the callback may itself evaluate something on this context.
    const nb::handle progress = progress_;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress.is_none()) progress(fraction);
    progress_ = progress;
  }

  Context context_;
  nb::handle progress_;
};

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
      .def(nb::init<nb::handle, int>(), "backend"_a.none(), "threads"_a)
      .def("release_memory", &PythonContext::release_memory)
      .def("binary", &PythonContext::binary, "y_true"_a, "models"_a, "shared"_a, "curves"_a,
           "positive"_a.none(), "ignore"_a.none(), "threshold"_a.none(), "logits"_a,
           "label_names"_a)
      .def("regression", &PythonContext::regression);
  module.def("info", info);
  module.def("catalog", catalog_entries);
  module.def("same_metric", same_metric);
}

}  // namespace cumetrics::bindings
