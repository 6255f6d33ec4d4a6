#include <cumetrics/error.hpp>
#include <cumetrics/evaluate.hpp>

#include <algorithm>
#include <cmath>

#include "host/core/binary.hpp"
#include "host/core/bootstrap.hpp"
#include "host/core/delong.hpp"
#include "host/core/intervals.hpp"
#include "host/core/regression.hpp"
#include "host/core/text.hpp"

namespace cumetrics {
namespace {

using namespace core;

/// A context keeps this much idle scratch for each backend: enough for the AUC of 1e8 rows.
constexpr std::size_t kept_scratch = std::size_t{1} << 30;

class TrimOnExit {
 public:
  explicit TrimOnExit(Engine& engine) : engine_(engine) {}
  TrimOnExit(const TrimOnExit&) = delete;
  TrimOnExit& operator=(const TrimOnExit&) = delete;
  ~TrimOnExit() { engine_.trim(kept_scratch); }

 private:
  Engine& engine_;
};

std::vector<Contrast> contrasts_of(std::span<const Model> models, const Evaluations& evaluations) {
  std::vector<Contrast> contrasts;
  for (std::size_t a = 0; a < models.size(); ++a) {
    for (std::size_t b = a + 1; b < models.size(); ++b) {
      const std::vector<Metric>& first = evaluations[a]->report.metrics;
      const std::vector<Metric>& second = evaluations[b]->report.metrics;
      for (std::size_t i = 0; i < first.size(); ++i) {
        const auto j = static_cast<std::size_t>(
            std::ranges::find(second, first[i].name, &Metric::name) - second.begin());
        if (j == second.size()) continue;
        Difference difference{models[a].name, models[b].name, first[i].name,
                              difference_of(first[i].value, second[j].value)};
        if (std::isnan(difference.value)) {
          difference.reason = (std::isfinite(first[i].value) ? second[j] : first[i]).reason;
        }
        contrasts.push_back({std::move(difference), {a, b}, {i, j}});
      }
    }
  }
  return contrasts;
}

template <class TaskEvaluation, class Options>
Comparison evaluate(Context& context, Task task, const ArrayView& truth,
                    std::span<const Model> models, const Options& options) {
  check_interval_options(options.ci, task);
  Engine& engine = context.engine();
  const TrimOnExit trim(engine);
  const Inputs inputs(engine, task, truth, models, options.weights, options.missing, options.ci);
  Evaluations evaluations;
  for (std::size_t model = 0; model < models.size(); ++model) {
    evaluations.push_back(std::make_unique<TaskEvaluation>(inputs, model, options));
    if (std::holds_alternative<Bootstrap>(options.ci)) engine.report_progress(0);
  }

  std::vector<Contrast> contrasts = contrasts_of(models, evaluations);
  if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci)) {
    add_bootstrap(engine, inputs, evaluations, *bootstrap, contrasts);
  } else if (const auto* delong = std::get_if<DeLong>(&options.ci)) {
    add_delong(inputs, evaluations, *delong, contrasts);
  }

  Comparison result;
  for (std::size_t model = 0; model < models.size(); ++model) {
    result.models.push_back(models[model].name);
    result.reports.push_back(std::move(evaluations[model]->report));
  }
  for (Contrast& contrast : contrasts) result.differences.push_back(std::move(contrast.difference));
  return result;
}

std::span<const Model> checked(const std::vector<Model>& models) {
  if (models.empty()) throw InputError("models is empty; there is nothing to compare");
  for (const Model& model : models) {
    if (std::ranges::count(models, model.name, &Model::name) > 1) {
      throw InputError("models has the name " + quoted(model.name) + " more than once");
    }
  }
  return models;
}

}  // namespace

Report binary(Context& context, const ArrayView& y_true, const ArrayView& y_score,
              const BinaryOptions& options) {
  const Model model{"", y_score};
  return std::move(
      evaluate<BinaryEvaluation>(context, Task::binary, y_true, {&model, 1}, options).reports[0]);
}

Report regression(Context& context, const ArrayView& y_true, const ArrayView& y_pred,
                  const RegressionOptions& options) {
  const Model model{"", y_pred};
  return std::move(
      evaluate<RegressionEvaluation>(context, Task::regression, y_true, {&model, 1}, options)
          .reports[0]);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const BinaryOptions& options) {
  return evaluate<BinaryEvaluation>(context, Task::binary, y_true, checked(models), options);
}

Comparison compare(Context& context, const ArrayView& y_true, const std::vector<Model>& models,
                   const RegressionOptions& options) {
  return evaluate<RegressionEvaluation>(context, Task::regression, y_true, checked(models),
                                        options);
}

}  // namespace cumetrics
