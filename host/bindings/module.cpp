#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cumetrics/cumetrics.hpp>
#include <utility>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/options.hpp"
#include "host/bindings/results.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

/// `arrays` is (y_true, models, weights, by, group, cluster).
nb::tuple evaluate(PythonContext& context, const nb::tuple& settings, const nb::tuple& arrays,
                   nb::handle progress) {
  Borrowed borrowed;
  TaskOptions options = task_options(settings, borrowed.optional_view(arrays[5], "cluster"));
  const ArrayView truth = borrowed.view(arrays[0], "y_true");
  const std::vector<Model> models = borrowed.models(arrays[1], options);
  const auto run = [&](auto& own) {
    own.weights = borrowed.optional_view(arrays[2], "weights");
    own.by = borrowed.optional_view(arrays[3], "by");
    if constexpr (requires { own.group; }) own.group = borrowed.optional_view(arrays[4], "group");
    context.progress.report_to(progress);
    const nb::gil_scoped_release unlocked;
    return compare(context.context(), truth, models, own);
  };
  return to_python(std::visit(run, options));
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
            new (self) PythonContext(context_options(backend, threads));
          },
          "backend"_a.none(), "threads"_a.none())
      .def("release_memory", [](PythonContext& self) { self.context().release_memory(); })
      .def("evaluate", evaluate, "options"_a, "arrays"_a, "progress"_a.none());
  bind_accumulator(module);
  nb::module_ stand_in = module.def_submodule("stand_in");
  bind_stand_in(stand_in);
  module.def("from_confusion", confusion, "matrices"_a, "metrics"_a.none());
  module.def("info", info);
  module.def("catalog", catalog_entries);
  module.def("same_metric", same_metric);
}

}  // namespace cumetrics::bindings
