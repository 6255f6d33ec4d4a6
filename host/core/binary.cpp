#include "host/core/binary.hpp"

#include <cumetrics/error.hpp>

#include <algorithm>

#include "host/core/bands.hpp"
#include "host/core/keys.hpp"
#include "host/core/labels.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

kernels::WantedCurve wanted_curve(const std::vector<std::string>& names) {
  kernels::WantedCurve wanted;
  for (const std::string& name : names) {
    if (name != "roc" && name != "pr" && name != "det") {
      throw InputError("curves has " + quoted(name) + R"(; the curves are "roc", "pr" and "det")");
    }
    wanted.threshold = true;
    wanted.fpr |= name != "pr";
    wanted.tpr |= name != "det";
    wanted.fnr |= name == "det";
    wanted.precision |= name == "pr";
  }
  return wanted;
}

std::vector<Request> named_metrics(const BinaryOptions& options) {
  if (!std::holds_alternative<DeLong>(options.ci))
    return parse_metrics(Task::binary, options.metrics);
  auto requests =
      parse_metrics(Task::binary, options.metrics.value_or(std::vector<std::string>{"roc_auc"}));
  for (const Request& request : requests) {
    if (request.definition->measures != std::vector{Measure::Kind::discordant_area}) {
      throw InputError("DeLong's method gives an interval for roc_auc and rank_loss, not for " +
                       request.name + "; use a bootstrap");
    }
  }
  return requests;
}

/// In the order of `Confusion`'s members.
constexpr std::array<Term, 4> cell_terms = {{{Term::Kind::cell, 1, 1},
                                             {Term::Kind::cell, 0, 1},
                                             {Term::Kind::cell, 0, 0},
                                             {Term::Kind::cell, 1, 0}}};

}  // namespace

BinaryEvaluation::BinaryEvaluation(const Inputs& inputs, std::size_t model,
                                   const BinaryOptions& options)
    : executor_(inputs.executor()), rows_(inputs.rows(model)), rule_(binary_rule(rows_, options)) {
  const bool resampled = std::holds_alternative<Bootstrap>(options.ci);
  std::vector<Request> requests = named_metrics(options);
  const std::size_t named = requests.size();
  if (resampled) add_band_points(options.curves, requests);
  plan = Plan(std::move(requests));

  statistics_ =
      executor_.binary(rows_, {.rule = rule_,
                               .terms = plan.terms,
                               .measures = plan.measures,
                               .curve = wanted_curve(options.curves),
                               .keep_ranking = resampled && !plan.measures.empty(),
                               .keep_placements = std::holds_alternative<DeLong>(options.ci)});
  const kernels::BinaryTally& tally = statistics_.tally;
  inputs.check(model, statistics_.faults, kernels::total(tally.confusion));
  check_labels(executor_, rows_, rule_, tally, options);
  if (tally.rows.used == 0) {
    statistics_.measures.resize(plan.measures.size());
    statistics_.curve = {wanted_curve(options.curves), 1, kernels::allocate_result};
    statistics_.curve.arrays().write_origin({});
  }

  report = start_report(Task::binary, executor_, rows_, tally.rows);
  positive_rows = tally.positive_rows;
  report.settings.positive = options.positive.value_or(1);
  report.settings.ignore = options.ignore;
  report.settings.logits = options.logits;
  const std::vector<bool> kept = supported(inputs.argument(model), options);
  if (report.settings.threshold) report.confusion = tally.confusion;
  add_curves(options.curves);

  const Evidence evidence{.cells = tally.confusion,
                          .terms = statistics_.terms,
                          .all = statistics_.all,
                          .results = statistics_.measures};
  std::vector<Request> to_resample;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) continue;
    const Value value = plan.evaluate(i, evidence);
    values.push_back(value.value);
    if (resampled) to_resample.push_back(plan.requests[i]);
    if (i >= named) continue;
    Metric& metric = report.metrics.emplace_back(Metric{plan.requests[i].name, value.value});
    if (value.reason != nullptr) metric.reason = report.rows > 0 ? value.reason : no_rows;
    if (value.picked == nullptr) continue;
    const kernels::OptionalKey at = value.picked->at;
    metric.threshold = at.present ? number_of_key(at.key, rule_.scores) : kernels::infinity;
  }
  if (resampled) plan = Plan(std::move(to_resample));
}

std::vector<bool> BinaryEvaluation::supported(const std::string& argument,
                                              const BinaryOptions& options) {
  const kernels::Range<std::uint64_t>& keys = statistics_.tally.score_keys;
  const Number lowest = keys.empty() ? 0 : number_of_key(keys.high, rule_.scores);
  const Number highest = keys.empty() ? 0 : number_of_key(keys.low, rule_.scores);
  const bool probabilities = options.logits || (lowest >= 0 && highest <= 1);
  if (probabilities || options.threshold) report.settings.threshold = threshold_of(options);

  std::vector<bool> kept;
  for (const auto& [name, definition, parameter] : plan.requests) {
    const bool at_threshold = definition->family == Family::threshold;
    kept.push_back(at_threshold ? report.settings.threshold.has_value()
                                : probabilities || definition->family == Family::ranking);
    if (kept.back() || !options.metrics) continue;
    throw InputError(name + (at_threshold ? " needs a threshold" : " needs probabilities") +
                     ", and " + argument + " runs from " + text_of(lowest) + " to " +
                     text_of(highest) + ", outside [0, 1]; use " +
                     (at_threshold ? "threshold=..., or " : "") +
                     "logits=True if the scores are logits");
  }
  return kept;
}

void BinaryEvaluation::add_curves(const std::vector<std::string>& names) {
  const kernels::CurveBuffers& buffers = statistics_.curve;
  for (const std::string& name : names) {
    // Precision is undefined at the origin.
    const std::int64_t first = name == "pr" ? 1 : 0;
    const auto series = [&](const kernels::Buffer<double>& array) {
      return Series({array.get() + first, array.get() + buffers.length}, array);
    };
    Curve& curve = report.curves[name];
    if (name == "pr") {
      curve.arrays = {{"recall", series(buffers.tpr)}, {"precision", series(buffers.precision)}};
    } else if (name == "roc") {
      curve.arrays = {{"fpr", series(buffers.fpr)}, {"tpr", series(buffers.tpr)}};
    } else {
      curve.arrays = {{"fpr", series(buffers.fpr)}, {"fnr", series(buffers.fnr)}};
    }
    curve.arrays["thresholds"] = series(buffers.threshold);
    if (statistics_.all.fp == 0 && name != "pr") curve.reason = no_negatives;
    if (statistics_.all.tp == 0) curve.reason = report.rows > 0 ? no_positives : no_rows;
  }
}

kernels::Column BinaryEvaluation::classes() const { return executor_.classes(rows_, rule_); }

void BinaryEvaluation::set_units(const std::uint64_t* units) {
  units_ = units;
  if (!plan.measures.empty()) executor_.renumber(statistics_.ranking, units);
}

void BinaryEvaluation::resample(const kernels::Draws& draws, Replicates& replicates) const {
  std::vector<Term> terms = plan.terms;
  std::vector<double> sums;
  if (std::ranges::any_of(plan.requests, [](auto& r) { return r.definition->measures.empty(); })) {
    terms.insert(terms.end(), cell_terms.begin(), cell_terms.end());
    sums = executor_.resample_terms(rows_, rule_, terms, units_, draws);
  }
  kernels::ReplicateCurves curves;
  if (!plan.measures.empty()) {
    curves = executor_.resample_curve(statistics_.ranking, plan.measures, draws);
  }

  std::vector<kernels::MeasureResult> results(plan.measures.size());
  for (std::int64_t replicate = 0; replicate < draws.count; ++replicate) {
    Evidence evidence{.results = results};
    if (!terms.empty()) {
      evidence.terms = std::span(sums).subspan(replicate * terms.size(), terms.size());
      const auto cells = evidence.terms.last(cell_terms.size());
      evidence.cells = {cells[0], cells[1], cells[2], cells[3]};
    }
    if (!results.empty()) evidence.all = curves.all[replicate];
    read_measures(curves, replicate, results);
    for (std::size_t i = 0; i < replicates.size(); ++i) {
      replicates[i].push_back(plan.evaluate(i, evidence).value);
    }
  }
}

}  // namespace cumetrics::core
