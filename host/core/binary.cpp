#include "host/core/binary.hpp"

#include <algorithm>
#include <cumetrics/error.hpp>
#include <functional>

#include "host/core/bands.hpp"
#include "host/core/curves.hpp"
#include "host/core/labels.hpp"
#include "host/core/scores.hpp"
#include "host/core/sketches.hpp"

namespace cumetrics::core {
namespace {

bool of_groups(const Request& request) { return request.in(Family::group); }

/// A sketch that is asked for by name is for a plot, which shows its bands.
std::vector<std::string> banded_curves(const BinaryOptions& options) {
  return options.sketch == true ? std::vector<std::string>{"roc", "pr"} : options.curves;
}

std::vector<Request> wanted_requests(const BinaryOptions& options, bool grouped) {
  const bool delong = std::holds_alternative<DeLong>(options.ci);
  std::vector<Request> requests = parse_metrics(
      Task::binary, delong && !options.metrics ? MetricNames{"roc_auc"} : options.metrics);
  if (grouped && !options.metrics && !delong) {
    requests.insert(requests.begin(), parse_metrics(Task::binary, {"group_auc"})[0]);
  }
  for (const Request& request : requests) {
    if (delong && request.definition->measures != std::vector{Measure::Kind::discordant_area}) {
      throw InputError("DeLong's method gives an interval for roc_auc and rank_loss, not for " +
                       request.name + "; use a bootstrap");
    }
    if (of_groups(request) && !grouped) {
      throw InputError(request.name + " needs each row's group; give them with group=...");
    }
  }
  if (std::holds_alternative<Bootstrap>(options.ci))
    add_band_points(banded_curves(options), requests);
  return requests;
}

}  // namespace

BinaryEvaluation::BinaryEvaluation(Table rows, const Options& options,
                                   const BinaryEvaluation* overall)
    : Evaluation(std::move(rows)), rule_(binary_rule(table.rows, options)) {
  requests_ = overall != nullptr
                  ? overall->requests_
                  : wanted_requests(options, options.group || table.group.data != nullptr);
  plan_ = Plan(requests_, std::not_fn(of_groups));
  const bool sketch = overall == nullptr && wants_sketch(options);
  Parts::Batch batch;
  batch.add_slices(table, table.rows, rule_);
  parts_ = Parts(table, "scores", std::move(batch),
                 {.terms = plan_.terms,
                  .measures = plan_.measures,
                  .curve = arrays_for_curves(options.curves),
                  .sketch = sketch,
                  .keep_placements = std::holds_alternative<DeLong>(options.ci)});
  if (overall != nullptr) {
    threshold_ = overall->threshold_;
  } else {
    const kernels::BinaryTally& tally = parts_[0].tally;
    table.check(parts_[0].faults, kernels::total(tally.confusion));
    check_labels(*table.executor, table.rows, rule_, tally, options);
    if (!table.reader->wants_reports()) return;
    const ScoreRange scores(tally.score_keys, rule_.scores, options.threshold, options.logits);
    scores.keep_supported(requests_, options.metrics.has_value(), table.argument);
    threshold_ = scores.threshold();
  }
  if (std::ranges::any_of(requests_, of_groups)) groups_.emplace(table, rule_);
  passes += std::ssize(plan_.terms) / 16 + (groups_ ? 16 : 0);

  for (const kernels::BinaryStatistics& slice : parts_.statistics()) {
    Report& report = start_report(task, slice.tally.rows);
    report.settings.positive = options.positive.value_or(1);
    report.settings.ignore = options.ignore;
    report.settings.logits = options.logits;
    report.settings.threshold = threshold_;
    if (threshold_) report.confusion = slice.tally.confusion;
    for (const std::string& name : options.curves) report.curves[name] = curve_of(name, slice);
    if (sketch) report.sketches[""] = sketch_of(slice, rule_.scores);
  }
  slots = assign_slots(requests_, {});
  fill_reports(slots.size() - (table.resampled ? band_points(banded_curves(options)) : 0));
}

std::vector<std::int32_t> BinaryEvaluation::classes() const {
  return row_classes(*table.executor, table.rows, rule_);
}

void BinaryEvaluation::set_units(const std::uint64_t* units) {
  parts_.set_units(units);
  if (groups_) groups_->set_units(units);
}

void BinaryEvaluation::evaluate(std::size_t slice, const kernels::Draws* draws,
                                Results& results) const {
  const bool with_sums = std::ranges::any_of(
      requests_, [](const Request& r) { return !r.in(Family::ranking) && !of_groups(r); });
  const Samples samples = parts_.sample(slice, draws, with_sums);
  std::vector<kernels::GroupSums> groups;
  if (groups_) groups = groups_->sums(slice, draws);
  for (std::int64_t replicate = 0; replicate < results.count(); ++replicate) {
    const Evidence evidence = samples[replicate];
    for (const Request& request : requests_) {
      results.at(replicate, request.slot)
          .set(of_groups(request) ? request.definition->formula({.groups = &groups[replicate]})
                                  : plan_.evaluate(request, evidence));
    }
  }
}

}  // namespace cumetrics::core
