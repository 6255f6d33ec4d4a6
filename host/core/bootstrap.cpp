#include "host/core/bootstrap.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>
#include <cmath>

#include "host/core/bands.hpp"
#include "host/core/intervals.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

using kernels::Draws;

constexpr std::int64_t most_replicates = 10'000'000;
/// Reports keep every replicate, and this many take 4 GB.
constexpr std::int64_t most_values = 500'000'000;

/// Runs replicates in batches, which bound the memory and leave room to report and to stop.
class Resampler {
 public:
  Resampler(Engine& engine, std::span<const Subject> subjects, std::int64_t rows,
            std::int64_t replicates_in_all)
      : engine_(engine),
        rows_(rows),
        subjects_(subjects),
        all_(replicates_in_all * std::ssize(subjects)) {}

  /// By subject.
  std::vector<Replicates> run(Draws draws, std::int64_t count,
                              std::span<const std::uint32_t> bounds = {}) {
    std::vector<Replicates> results;
    for (const Subject& subject : subjects_) results.emplace_back(subject.values().size());
    const bool any_rows = subjects_[0].report().rows > 0;
    for (; any_rows && draws.first < count; draws.first += draws.count) {
      draws.count = std::min(batch_size(draws), whole_blocks(count - draws.first));
      kernels::Buffer<std::uint64_t> table;
      if (draws.kind == Draws::Kind::multinomial)
        table = whole().table.executor->draw_multinomial(draws, bounds);
      draws.table = table.get();
      for (std::size_t i = 0; i < results.size(); ++i) {
        subjects_[i].evaluation->resample(subjects_[i].slice, draws, results[i]);
        done_ += std::min(draws.count, count - draws.first);
        engine_.report_progress(static_cast<double>(done_) / static_cast<double>(all_));
      }
    }
    // This trims the last batch. Without rows, every resample is the input itself.
    for (std::size_t i = 0; i < results.size(); ++i) {
      for (std::size_t slot = 0; slot < results[i].size(); ++slot) {
        results[i][slot].resize(count, subjects_[i].values()[slot]);
      }
    }
    return results;
  }

 private:
  static std::int64_t whole_blocks(std::int64_t count) {
    return kernels::divide_up(count, kernels::replicate_block) * kernels::replicate_block;
  }

  [[nodiscard]] const Evaluation& whole() const { return *subjects_[0].evaluation; }

  [[nodiscard]] std::int64_t batch_size(const Draws& draws) const {
    const bool on_gpu = whole().table.executor->backend() == Backend::cuda;
    // The multinomial's table takes a byte a draw, and is fastest while it fits the cache.
    const std::int64_t effort =
        std::max<std::int64_t>(whole().passes, draws.kind == Draws::Kind::multinomial ? 16 : 1);
    const std::int64_t by_time = engine_.tuning.batch_draws * (on_gpu ? 16 : 1) / effort / rows_;
    const std::int64_t by_memory = (1 << 19) / (1 + whole().width + std::ssize(whole().slots));
    return whole_blocks(std::clamp<std::int64_t>(std::min(by_time, by_memory), 1, 4096));
  }

  Engine& engine_;
  std::int64_t rows_;
  std::span<const Subject> subjects_;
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
  if (bootstrap->stratified && task != Task::binary && task != Task::multiclass) {
    throw InputError("a stratified bootstrap needs one class a row, which a " +
                     std::string(name_of(task)) + " task does not have");
  }
  if (bootstrap->stratified && bootstrap->resampling == Resampling::poisson) {
    throw InputError(
        "a stratified bootstrap keeps each class's size fixed, which Poisson resampling cannot; "
        "use multinomial resampling");
  }
}

void add_bootstrap(Engine& engine, const Units& units, std::span<const Subject> subjects,
                   Bootstrap options, std::span<Contrast> contrasts) {
  options.resampling = units.resampling;
  options.cluster.reset();
  std::int64_t slots = std::ssize(contrasts);
  for (const Subject& subject : subjects) slots += std::ssize(subject.values());
  if (slots * options.replicates > most_values) {
    throw InputError(counted(options.replicates, "replicate") + " of " + counted(slots, "value") +
                     " are more than the limit of " + std::to_string(most_values) + " in all");
  }

  const std::int64_t groups = options.method == Method::bca ? kernels::jackknife_groups : 0;
  Resampler resampler(engine, subjects, units.rows, options.replicates + groups);
  const auto kind =
      units.resampling == Resampling::poisson ? Draws::Kind::poisson : Draws::Kind::multinomial;
  auto replicates =
      resampler.run({kind, options.seed, units.strata}, options.replicates, units.bounds);
  auto jackknife = resampler.run({Draws::Kind::jackknife, 0, units.strata}, groups);
  if (groups > 0) blank_empty_groups(jackknife, units.strata);
  const int strata = units.strata.first > 0 ? 2 : 1;

  for (auto& [difference, models, metrics] : contrasts) {
    engine.report_progress(1);
    const auto between = [&, models = models, metrics = metrics](const auto& series) {
      return differences_of(series[models[0]][metrics[0]], series[models[1]][metrics[1]]);
    };
    const Definition& definition = *subjects[models[0]].evaluation->slots[metrics[0]].definition;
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

  for (std::size_t s = 0; s < subjects.size(); ++s) {
    const Subject& subject = subjects[s];
    Report& report = subject.report();
    add_bands(subject, replicates[s], options.level);
    for (std::size_t i = 0; i < report.metrics.size(); ++i) {
      engine.report_progress(1);
      const Definition& definition = *subject.evaluation->slots[i].definition;
      report.metrics[i].interval = bootstrap_interval(
          {subject.values()[i], std::move(replicates[s][i]), acceleration(jackknife[s][i], strata),
           definition.range, definition.no_interval, subject.share(i)},
          options);
    }
    report.settings.ci = options;
    report.settings.clusters = units.clusters;
  }
}

}  // namespace cumetrics::core
