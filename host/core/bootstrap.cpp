#include "host/core/bootstrap.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cmath>

#include "host/core/bands.hpp"
#include "host/core/intervals.hpp"
#include "host/core/text.hpp"
#include "host/core/units.hpp"

namespace cumetrics::core {
namespace {

using kernels::Draws;

constexpr std::int64_t most_replicates = 10'000'000;

/// Runs replicates in batches, which bound the memory and leave room to report and to stop.
class Resampler {
 public:
  Resampler(Engine& engine, const Inputs& inputs, const Evaluations& evaluations,
            std::int64_t replicates_in_all)
      : engine_(engine), inputs_(inputs), evaluations_(evaluations), all_(replicates_in_all) {}

  /// By model.
  std::vector<Replicates> run(Draws draws, std::int64_t count) {
    std::vector<Replicates> results;
    for (const auto& evaluation : evaluations_) results.emplace_back(evaluation->values.size());
    const bool any_rows = evaluations_[0]->report.rows > 0;
    for (; any_rows && draws.first < count; draws.first += draws.count) {
      draws.count = std::min(batch_size(draws), whole_blocks(count - draws.first));
      kernels::Buffer<std::uint64_t> table;
      if (draws.kind == Draws::Kind::multinomial)
        table = inputs_.executor().draw_multinomial(draws);
      draws.table = table.get();
      for (std::size_t model = 0; model < results.size(); ++model) {
        evaluations_[model]->resample(draws, results[model]);
        done_ += std::min(draws.count, count - draws.first);
        engine_.report_progress(static_cast<double>(done_) /
                                static_cast<double>(all_ * std::ssize(results)));
      }
    }
    // This trims the last batch. Without rows, every resample is the input itself.
    for (std::size_t model = 0; model < results.size(); ++model) {
      for (std::size_t i = 0; i < results[model].size(); ++i) {
        results[model][i].resize(count, evaluations_[model]->values[i]);
      }
    }
    return results;
  }

 private:
  static std::int64_t whole_blocks(std::int64_t count) {
    return kernels::divide_up(count, kernels::replicate_block) * kernels::replicate_block;
  }

  [[nodiscard]] std::int64_t batch_size(const Draws& draws) const {
    const kernels::Rows rows = inputs_.rows(0);
    const bool on_gpu = inputs_.executor().backend() == Backend::cuda;
    const Plan& plan = evaluations_[0]->plan;
    // A row costs about as much as this many Poisson draws.
    const std::int64_t effort = rows.truth.columns * (1 + std::ssize(plan.terms) / 16) *
                                (draws.kind == Draws::Kind::multinomial ? 16 : 1);
    const std::int64_t budget = engine_.tuning.batch_draws * (on_gpu ? 16 : 1) / effort;
    return whole_blocks(std::clamp<std::int64_t>(budget / rows.count(), 1, 4096));
  }

  Engine& engine_;
  const Inputs& inputs_;
  const Evaluations& evaluations_;
  std::int64_t all_;
  std::int64_t done_ = 0;
};

/// A stratum smaller than its share of the groups leaves some of them empty.
void blank_empty_groups(std::vector<Replicates>& jackknife, const kernels::Strata& strata) {
  const std::uint64_t groups = kernels::jackknife_groups / (strata.first > 0 ? 2 : 1);
  for (std::uint64_t group = 0; strata.units > 0 && group < kernels::jackknife_groups; ++group) {
    if (group % groups < strata.size(group < groups ? 0 : strata.first)) continue;
    for (Replicates& model : jackknife) {
      for (std::vector<double>& series : model) series[group] = undefined;
    }
  }
}

std::vector<double> differences_of(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences(a.size());
  std::ranges::transform(a, b, differences.begin(), difference_of);
  return differences;
}

}  // namespace

void check_interval_options(const IntervalOptions& ci, Task task) {
  const auto* bootstrap = std::get_if<Bootstrap>(&ci);
  const auto* delong = std::get_if<DeLong>(&ci);
  const double level = bootstrap ? bootstrap->level : delong ? delong->level : 0.5;
  if (!(level > 0 && level < 1)) {
    throw InputError("level is " + text_of(level) + "; it must lie between 0 and 1, as 0.95 does");
  }
  if (delong != nullptr && task != Task::binary) {
    throw InputError("DeLong's method is for a binary roc_auc; use a bootstrap");
  }
  if (bootstrap == nullptr) return;
  if (bootstrap->replicates < 1 || bootstrap->replicates > most_replicates) {
    throw InputError("replicates is " + std::to_string(bootstrap->replicates) +
                     "; it must be from 1 to " + std::to_string(most_replicates));
  }
  if (bootstrap->stratified && task != Task::binary) {
    throw InputError("a stratified bootstrap needs classes, and a regression has none");
  }
  if (bootstrap->stratified && bootstrap->resampling == Resampling::poisson) {
    throw InputError(
        "a stratified bootstrap keeps each class's size fixed, which Poisson resampling cannot; "
        "use multinomial resampling");
  }
}

void add_bootstrap(Engine& engine, const Inputs& inputs, const Evaluations& evaluations,
                   Bootstrap options, std::span<Contrast> contrasts) {
  const Units units = find_units(inputs, *evaluations[0], options);
  options.resampling = units.resampling;
  options.cluster.reset();
  if (const auto* of_rows = static_cast<const std::uint64_t*>(units.of_rows.view.data)) {
    for (const auto& evaluation : evaluations) evaluation->set_units(of_rows);
  }

  const std::int64_t groups = options.method == Method::bca ? kernels::jackknife_groups : 0;
  Resampler resampler(engine, inputs, evaluations, options.replicates + groups);
  const auto kind =
      units.resampling == Resampling::poisson ? Draws::Kind::poisson : Draws::Kind::multinomial;
  auto replicates = resampler.run({kind, options.seed, units.strata}, options.replicates);
  auto jackknife = resampler.run({Draws::Kind::jackknife, 0, units.strata}, groups);
  if (groups > 0) blank_empty_groups(jackknife, units.strata);
  const int strata = units.strata.first > 0 ? 2 : 1;

  for (auto& [difference, models, metrics] : contrasts) {
    const auto between = [&, models = models, metrics = metrics](const auto& series) {
      return differences_of(series[models[0]][metrics[0]], series[models[1]][metrics[1]]);
    };
    const Definition& definition = *evaluations[models[0]]->plan.requests[metrics[0]].definition;
    const double span = definition.range.high - definition.range.low;
    const Interval& interval =
        difference.interval.emplace(bootstrap_interval({difference.value,
                                                        between(replicates),
                                                        acceleration(between(jackknife), strata),
                                                        {-span, span},
                                                        definition.no_interval},
                                                       options));
    if (!std::isnan(interval.low)) difference.p_value = bootstrap_p_value(interval.replicates);
  }

  for (std::size_t model = 0; model < evaluations.size(); ++model) {
    Evaluation& evaluation = *evaluations[model];
    add_bands(evaluation, replicates[model], options.level);
    for (std::size_t i = 0; i < evaluation.report.metrics.size(); ++i) {
      const Definition& definition = *evaluation.plan.requests[i].definition;
      evaluation.report.metrics[i].interval = bootstrap_interval(
          {evaluation.values[i], std::move(replicates[model][i]),
           acceleration(jackknife[model][i], strata), definition.range, definition.no_interval},
          options);
    }
    evaluation.report.settings.ci = options;
    evaluation.report.settings.clusters = units.clusters;
  }
}

}  // namespace cumetrics::core
