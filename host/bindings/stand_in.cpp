#include "host/bindings/stand_in.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "host/bindings/arrays.hpp"
#include "host/bindings/context.hpp"
#include "host/bindings/results.hpp"
#include "host/core/row_means.hpp"

namespace cumetrics::bindings {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Names = std::vector<std::string>;
using Formula = kernels::RowFormula::Kind;

/// Each metric's members, or its value alone where it has none.
nb::list members_of(const Report& report) {
  nb::list result;
  for (const Metric& metric : report.metrics) {
    const auto members =
        metric.members.empty() ? std::span(&metric.value, 1) : std::span(metric.members);
    const NewArray array({members.size()});
    std::ranges::copy(members, array.data());
    result.append(array.array());
  }
  return result;
}

nb::tuple class_results(const Report& report) {
  nb::list values;
  for (const Metric& metric : report.metrics) values.append(metric.value);
  nb::list classes;
  for (const Number label : report.classes) classes.append(label_to_python(label));
  return nb::make_tuple(values, members_of(report), classes,
                        counts_to_numpy(report.class_confusion));
}

nb::tuple evaluate_binary(PythonContext& context, nb::handle y_true, nb::handle y_score,
                          nb::handle weights, Names metrics, nb::handle positive,
                          double threshold) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView scores = arrays.view(y_score, "y_score");
  const BinaryOptions options{.metrics = std::move(metrics),
                              .weights = arrays.optional_view(weights, "sample_weight"),
                              .positive = label_from_python(positive),
                              .threshold = threshold};
  const Report report =
      without_gil([&] { return binary(context.context(), truth, scores, options); });
  const Confusion cells = report.confusion.value_or(Confusion{});
  return nb::make_tuple(report.metrics.at(0).value, cells.tp + cells.fn, cells.fp + cells.tn);
}

Report run_multiclass(PythonContext& context, nb::handle y_true, nb::handle y_pred,
                      nb::handle weights, const nb::list& classes, MulticlassOptions options) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView predictions = arrays.view(y_pred, "y_pred");
  options.weights = arrays.optional_view(weights, "sample_weight");
  for (const nb::handle label : classes) options.classes.push_back(label_from_python(label));
  return without_gil([&] { return multiclass(context.context(), truth, predictions, options); });
}

nb::tuple evaluate_multiclass(PythonContext& context, nb::handle y_true, nb::handle y_pred,
                              nb::handle weights, Names metrics, const nb::list& classes) {
  return class_results(run_multiclass(context, y_true, y_pred, weights, classes,
                                      {.metrics = std::move(metrics), .confusion_matrix = false}));
}

template <class Cell>
nb::object matrix_of(const Series& cells, std::size_t classes) {
  const NewArray<Cell> matrix({classes, classes});
  std::ranges::transform(cells, matrix.data(), [](double cell) { return static_cast<Cell>(cell); });
  return matrix.array();
}

nb::object confusion_matrix(PythonContext& context, nb::handle y_true, nb::handle y_pred,
                            nb::handle weights, const nb::list& classes, bool whole) {
  const Report report = run_multiclass(context, y_true, y_pred, weights, classes,
                                       {.metrics = Names{}, .confusion_matrix = true});
  return whole ? matrix_of<std::int64_t>(report.confusion_matrix, report.classes.size())
               : matrix_of<double>(report.confusion_matrix, report.classes.size());
}

nb::tuple evaluate_multilabel(PythonContext& context, nb::handle y_true, nb::handle y_score,
                              nb::handle weights, Names metrics) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView scores = arrays.view(y_score, "y_score");
  const MultilabelOptions options{.metrics = std::move(metrics),
                                  .weights = arrays.optional_view(weights, "sample_weight"),
                                  .threshold = 0.5};
  return class_results(
      without_gil([&] { return multilabel(context.context(), truth, scores, options); }));
}

nb::list evaluate_regression(PythonContext& context, nb::handle y_true, nb::handle y_pred,
                             nb::handle weights, Names metrics) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView predictions = arrays.view(y_pred, "y_pred");
  const RegressionOptions options{.metrics = std::move(metrics),
                                  .weights = arrays.optional_view(weights, "sample_weight")};
  return members_of(
      without_gil([&] { return regression(context.context(), truth, predictions, options); }));
}

nb::tuple row_mean(PythonContext& context, nb::handle y_true, nb::handle y_score,
                   nb::handle weights, Formula kind, double a, double b) {
  Borrowed arrays;
  const ArrayView truth = arrays.view(y_true, "y_true");
  const ArrayView scores = arrays.view(y_score, "y_score");
  const auto row_weights = arrays.optional_view(weights, "sample_weight");
  const auto [mean, weight, left_out] = without_gil([&] {
    return core::row_mean(context.context(), truth, scores, row_weights, {kind, a, b});
  });
  return nb::make_tuple(mean, weight, left_out);
}

}  // namespace

nb::object counts_to_numpy(const std::vector<Confusion>& counts) {
  const NewArray table({counts.size(), 4});
  double* next = table.data();
  for (const auto& [tp, fp, tn, fn] : counts) {
    next = std::ranges::copy(std::array{tp, fp, tn, fn}, next).out;
  }
  return table.array();
}

void bind_stand_in(nb::module_& module) {
  nb::enum_<Formula>(module, "Formula")
      .value("in_top", Formula::in_top)
      .value("sum_is_off", Formula::sum_is_off)
      .value("class_hinge", Formula::class_hinge)
      .value("class_brier", Formula::class_brier)
      .value("class_precision", Formula::class_precision)
      .value("clipped_class_loss", Formula::clipped_class_loss)
      .value("clipped_label_loss", Formula::clipped_label_loss)
      .value("poisson_deviance", Formula::poisson_deviance)
      .value("gamma_deviance", Formula::gamma_deviance)
      .value("row_auc", Formula::row_auc)
      .value("row_average_precision", Formula::row_average_precision)
      .value("label_ranking_precision", Formula::label_ranking_precision)
      .value("label_ranking_loss", Formula::label_ranking_loss)
      .value("coverage", Formula::coverage)
      .value("dcg", Formula::dcg)
      .value("ndcg", Formula::ndcg);

  const auto define = [&](const char* name, auto function, auto... rest) {
    module.def(name, function, "context"_a, "y_true"_a, "y_pred"_a, "weights"_a.none(), rest...);
  };
  define("binary", evaluate_binary, "metrics"_a, "positive"_a, "threshold"_a);
  define("multiclass", evaluate_multiclass, "metrics"_a, "classes"_a);
  define("confusion_matrix", confusion_matrix, "classes"_a, "whole"_a);
  define("multilabel", evaluate_multilabel, "metrics"_a);
  define("regression", evaluate_regression, "metrics"_a);
  define("row_mean", row_mean, "formula"_a, "a"_a, "b"_a);
  bind_stand_in_curves(module);
  bind_stand_in_counts(module);
  bind_stand_in_values(module);
}

}  // namespace cumetrics::bindings
