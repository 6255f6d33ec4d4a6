#include <cumetrics/evaluate.hpp>

#include "host/core/call.hpp"
#include "host/core/streaming/pieces.hpp"

namespace cumetrics {
namespace {

using namespace core;

template <class Options>
Comparison evaluate_all(Context& context, const ArrayView& truth, std::span<const Model> models,
                        const Options& options) {
  Arrays arrays{truth, models, options.weights, options.by};
  if constexpr (requires { options.group; }) arrays.group = options.group;
  if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci)) {
    arrays.cluster = bootstrap->cluster;
  }
  const TrimOnExit trim(context.engine());
  return evaluate_anyhow({context.engine()}, arrays, options);
}

template <class Options>
Report evaluate_one(Context& context, const ArrayView& truth, const ArrayView& predictions,
                    const Options& options) {
  const Model model{"", predictions};
  return std::move(evaluate_all(context, truth, {&model, 1}, options).reports[0]);
}

}  // namespace

Report binary(Context& context, const ArrayView& y_true, const ArrayView& y_score,
              const BinaryOptions& options) {
  return evaluate_one(context, y_true, y_score, options);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const BinaryOptions& options) {
  return evaluate_all(context, y_true, checked(models), options);
}

Report multiclass(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const MulticlassOptions& options) {
  return evaluate_one(context, y_true, y_pred, options);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const MulticlassOptions& options) {
  return evaluate_all(context, y_true, checked(models), options);
}

Report multilabel(Context& context, const ArrayView& y_true, const ArrayView& y_score,
                  const MultilabelOptions& options) {
  return evaluate_one(context, y_true, y_score, options);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const MultilabelOptions& options) {
  return evaluate_all(context, y_true, checked(models), options);
}

Report regression(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const RegressionOptions& options) {
  return evaluate_one(context, y_true, y_pred, options);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const RegressionOptions& options) {
  return evaluate_all(context, y_true, checked(models), options);
}

}  // namespace cumetrics
