#include "host/core/call.hpp"

#include <algorithm>
#include <cmath>
#include <cumetrics/error.hpp>
#include <unordered_map>

#include "host/core/binary.hpp"
#include "host/core/bootstrap.hpp"
#include "host/core/delong.hpp"
#include "host/core/intervals.hpp"
#include "host/core/multiclass.hpp"
#include "host/core/multilabel.hpp"
#include "host/core/regression.hpp"
#include "host/core/slices.hpp"
#include "host/core/text.hpp"
#include "host/core/units.hpp"

namespace cumetrics::core {
namespace {

/// The models' reports on all the rows and then on each slice, with their differences.
class Call {
 public:
  using Evaluations = std::vector<std::unique_ptr<Evaluation>>;

  Call(std::span<const Model> models, Evaluations overall, Evaluations sliced, Slices* slices)
      : models_(models), overall_(std::move(overall)), sliced_(std::move(sliced)), slices_(slices) {
    add_subjects(overall_, 0, {});
    for (std::size_t slice = slices != nullptr ? slices->keys.size() : 0; slice-- > 0;) {
      if (sliced_[0]->reports[slice].rows > 0) add_subjects(sliced_, slice, slices->keys[slice]);
    }
  }

  void add_intervals(Engine& engine, const Inputs& inputs, const IntervalOptions& ci) {
    if (const auto* delong = std::get_if<DeLong>(&ci)) add_delong(subjects_, *delong, contrasts_);
    const auto* bootstrap = std::get_if<Bootstrap>(&ci);
    if (bootstrap == nullptr) return;
    const Units units =
        find_units(inputs, *overall_[0], *bootstrap,
                   std::ranges::any_of(overall_, [](auto& e) { return e->needs_units; }));
    const auto* of_rows = static_cast<const std::uint64_t*>(units.of_rows.view.data);
    if (of_rows != nullptr) {
      for (const auto& evaluation : overall_) evaluation->set_units(of_rows);
    }
    if (!sliced_.empty()) {
      const std::uint64_t* gathered = slices_->units(of_rows);
      for (const auto& evaluation : sliced_) evaluation->set_units(gathered);
    }
    add_bootstrap(engine, units, subjects_, *bootstrap, contrasts_);
  }

  Comparison finish() {
    Comparison result;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      Report& report = subjects_[i].report();
      if (const std::optional<Number>& key = keys_[i / models_.size()]) {
        result.reports[i % models_.size()].slices.push_back({*key, std::move(report)});
      } else {
        result.models.push_back(models_[i].name);
        result.reports.push_back(std::move(report));
      }
    }
    for (Contrast& contrast : contrasts_)
      result.differences.push_back(std::move(contrast.difference));
    return result;
  }

 private:
  void add_subjects(const Evaluations& evaluations, std::size_t slice, std::optional<Number> key) {
    const std::size_t first = subjects_.size();
    keys_.push_back(key);
    for (const auto& evaluation : evaluations) subjects_.push_back({evaluation.get(), slice});
    for (std::size_t a = first; a < subjects_.size(); ++a) {
      for (std::size_t b = a + 1; b < subjects_.size(); ++b) add_contrasts(a, b);
    }
  }

  void add_contrasts(std::size_t a, std::size_t b) {
    const std::vector<Metric>& first = subjects_[a].report().metrics;
    const std::vector<Metric>& second = subjects_[b].report().metrics;
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Metric& metric : second) places.emplace(metric.name, &metric - second.data());
    for (std::size_t i = 0; i < first.size(); ++i) {
      const auto found = places.find(first[i].name);
      if (found == places.end()) continue;
      const Metric& other = second[found->second];
      Difference difference{models_[a % models_.size()].name, models_[b % models_.size()].name,
                            first[i].name, difference_of(first[i].value, other.value)};
      difference.slice = keys_.back();
      if (std::isnan(difference.value))
        difference.reason = (std::isfinite(first[i].value) ? other : first[i]).reason;
      contrasts_.push_back({std::move(difference), {a, b}, {i, found->second}});
    }
  }

  std::span<const Model> models_;
  Evaluations overall_;
  Evaluations sliced_;
  Slices* slices_;
  /// One subject a model for each of `keys_`.
  std::vector<Subject> subjects_;
  std::vector<std::optional<Number>> keys_;
  std::vector<Contrast> contrasts_;
};

template <class TaskEvaluation>
Comparison evaluate_task(const Venue& venue, const Arrays& arrays,
                         const typename TaskEvaluation::Options& options) {
  check_interval_options(options.ci, TaskEvaluation::task);
  const bool resampled = std::holds_alternative<Bootstrap>(options.ci);
  const std::span<const Model> models = arrays.models;
  Engine& engine = venue.engine;
  const Inputs inputs(venue, TaskEvaluation::task, arrays, options.missing, resampled);

  Call::Evaluations overall;
  for (std::size_t model = 0; model < models.size(); ++model) {
    overall.push_back(std::make_unique<TaskEvaluation>(inputs.table(model), options, nullptr));
    if (resampled) engine.report_progress(0);
  }
  if (!venue.reader->wants_reports()) return {};
  std::optional<Slices> slices;
  Call::Evaluations sliced;
  if (arrays.by && overall[0]->reports[0].rows > 0) {
    slices.emplace(inputs);
    for (std::size_t model = 0; model < models.size(); ++model) {
      const auto* whole = static_cast<const TaskEvaluation*>(overall[model].get());
      sliced.push_back(std::make_unique<TaskEvaluation>(slices->table(model), options, whole));
    }
  }
  Call call(models, std::move(overall), std::move(sliced), slices ? &*slices : nullptr);
  call.add_intervals(engine, inputs, options.ci);
  return call.finish();
}

}  // namespace

std::span<const Model> checked(const std::vector<Model>& models) {
  if (models.empty()) throw InputError("models is empty; there is nothing to compare");
  for (const Model& model : models) {
    if (std::ranges::count(models, model.name, &Model::name) > 1) {
      throw InputError("models has the name " + quoted(model.name) + " more than once");
    }
  }
  return models;
}

Comparison evaluate(const Venue& venue, const Arrays& arrays, const BinaryOptions& options) {
  return evaluate_task<BinaryEvaluation>(venue, arrays, options);
}

Comparison evaluate(const Venue& venue, const Arrays& arrays, const MulticlassOptions& options) {
  return evaluate_task<MulticlassEvaluation>(venue, arrays, options);
}

Comparison evaluate(const Venue& venue, const Arrays& arrays, const MultilabelOptions& options) {
  return evaluate_task<MultilabelEvaluation>(venue, arrays, options);
}

Comparison evaluate(const Venue& venue, const Arrays& arrays, const RegressionOptions& options) {
  return evaluate_task<RegressionEvaluation>(venue, arrays, options);
}

}  // namespace cumetrics::core
