#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

using Kind = Measure::Kind;

constexpr std::string_view tuned_on_the_data =
    "it is the best over all thresholds, which resampling overstates; fix the threshold and ask "
    "for a metric at that threshold";

/// Weighted sums can round to just outside the range.
double rate(double value) { return std::clamp(value, 0., 1.) + 0.; }

Value with_positives(const Evidence& e, Value value) {
  return e.all.tp > 0 ? value : undefined_because(no_positives);
}

Value with_both_classes(const Evidence& e, Value value) {
  return with_positives(e, e.all.fp > 0 ? value : undefined_because(no_negatives));
}

Value on_roc(const Evidence& e) { return with_both_classes(e, {rate(e.measured())}); }

Value on_pr(const Evidence& e) { return with_positives(e, {rate(e.measured())}); }

Value point_on_roc(const Evidence& e) {
  return with_both_classes(e, {rate(e.measured()), nullptr, e.results.data()});
}

Value point_on_pr(const Evidence& e) {
  return with_positives(e, {rate(e.measured()), nullptr, e.results.data()});
}

Value roc_auc(const Evidence& e) {
  const double pairs = unit_of(e.measures[0], e.all);
  return with_both_classes(e, {rate((pairs - e.results[0].value) / pairs)});
}

Value partial_auc_standardized(const Evidence& e) {
  const double chance = e.parameter * e.parameter / 2;
  const double above_chance = (e.measured() - chance) / (e.parameter - chance);
  return with_both_classes(e, {rate((1 + above_chance) / 2)});
}

Value min_dcf(const Evidence& e) {
  return with_both_classes(e, {rate(-e.measured()), nullptr, e.results.data()});
}

Share share_at_fpr(double fpr, double, kernels::Counts rows) {
  return {rows.tp, std::pow(1 - fpr, rows.fp)};
}

Share share_at_precision(double, double, kernels::Counts rows) { return {rows.tp}; }

Share share_at_recall(double recall, double precision, kernels::Counts rows) {
  return {std::max(1., std::ceil(recall * rows.tp)) / precision, std::pow(recall, rows.tp)};
}

bool is_rate(double x) { return x >= 0 && x <= 1; }
bool is_positive_rate(double x) { return x > 0 && x <= 1; }

}  // namespace

std::vector<Definition> ranking_metrics() {
  return {
      {.name = "roc_auc",
       .text = "The share of positive-negative pairs in which the positive scores higher; a tie "
               "counts one half.",
       .formula = roc_auc,
       .measures = {Kind::discordant_area}},
      {.name = "rank_loss",
       .text = "1 - roc_auc.",
       .formula = on_roc,
       .measures = {Kind::discordant_area}},
      {.name = "average_precision",
       .text = "The sum over thresholds of precision times the rise in recall.",
       .formula = on_pr,
       .measures = {Kind::precision_area}},
      {.name = "break_even",
       .text = "The precision among the top P rows, for P positives in all; a tie at the cut is "
               "shared in proportion. The threshold is the score at the cut.",
       .formula = point_on_pr,
       .measures = {Kind::break_even}},
      {.name = "eer",
       .text = "The equal error rate, where the straight-line ROC crosses FPR = FNR. The threshold "
               "is the highest with FPR >= FNR.",
       .formula = point_on_roc,
       .measures = {Kind::equal_error}},
      {.name = "ks",
       .text = "The Kolmogorov-Smirnov statistic: the largest gap between TPR and FPR, either way.",
       .formula = point_on_roc,
       .measures = {Kind::separation},
       .no_interval = tuned_on_the_data},
      {.name = "youden",
       .text = "The largest TPR - FPR.",
       .formula = point_on_roc,
       .measures = {Kind::youden},
       .no_interval = tuned_on_the_data},
      {.name = "best_f1",
       .text = "The largest F1 over all thresholds.",
       .formula = point_on_pr,
       .measures = {Kind::f1},
       .no_interval = tuned_on_the_data},
      {.name = "partial_auc",
       .text = "The area under the straight-line ROC from FPR 0 to the limit.",
       .formula = on_roc,
       .measures = {Kind::partial_area},
       .parameter = {"the FPR limit, above 0 and at most 1", "partial_auc@0.1", is_positive_rate}},
      {.name = "partial_auc_standardized",
       .text = "McClish's rescaling of partial_auc: 0.5 is chance and 1 is perfect.",
       .formula = partial_auc_standardized,
       .measures = {Kind::partial_area},
       .parameter = {"the FPR limit, above 0 and at most 1", "partial_auc_standardized@0.1",
                     is_positive_rate}},
      {.name = "tpr_at_fpr",
       .text = "The best TPR of a real threshold whose FPR is within the limit.",
       .formula = point_on_roc,
       .measures = {Kind::tpr_within_fpr},
       .parameter = {"the FPR limit, from 0 to 1", "tpr_at_fpr@0.01", is_rate},
       .share = share_at_fpr},
      {.name = "tpr_at_fpr_interpolated",
       .text = "The height of the straight-line ROC at that FPR; the top, where it is vertical.",
       .formula = on_roc,
       .measures = {Kind::tpr_crossing_fpr},
       .parameter = {"the FPR, from 0 to 1", "tpr_at_fpr_interpolated@0.01", is_rate},
       .share = share_at_fpr},
      {.name = "recall_at_precision",
       .text = "The best recall of a threshold with at least that precision; 0 if there is none.",
       .formula = point_on_pr,
       .measures = {Kind::recall_within_precision},
       .parameter = {"the least precision, from 0 to 1", "recall_at_precision@0.9", is_rate},
       .share = share_at_precision},
      {.name = "precision_at_recall",
       .text = "The best precision of a threshold with at least that recall.",
       .formula = point_on_pr,
       .measures = {Kind::precision_within_recall},
       .parameter = {"the least recall, from 0 to 1", "precision_at_recall@0.9", is_rate},
       .share = share_at_recall},
      {.name = "min_dcf",
       .text = "The least detection cost, (p FNR + (1 - p) FPR) / min(p, 1 - p).",
       .formula = min_dcf,
       .measures = {Kind::negated_cost},
       .parameter = {"the prior p of a positive, between 0 and 1", "min_dcf@0.01",
                     [](double prior) { return prior > 0 && prior < 1; }},
       .no_interval = tuned_on_the_data},
  };
}

const Definition& precision_on_curve() {
  static const Definition definition{.name = "precision_on_curve",
                                     .text = "The precision where recall first reaches a level.",
                                     .formula = on_pr,
                                     .measures = {Kind::precision_crossing_recall},
                                     .share = share_at_recall,
                                     .family = Family::ranking};
  return definition;
}

}  // namespace cumetrics::core
