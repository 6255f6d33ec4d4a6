#include <cmath>

#include "reference/binary.hpp"

namespace cumetrics::reference {
namespace {

Real f_score(const Counts& counts, Real beta) {
  const Real hits = (1 + square(beta)) * counts.tp;
  return ratio(hits, hits + square(beta) * counts.fn + counts.fp);
}

/// One minus the observed disagreement over that expected by chance.
Real cohen_kappa(const Counts& counts) {
  const auto [tp, fp, tn, fn] = counts;
  const Real by_chance = ratio((tp + fp) * (fp + tn) + (tn + fn) * (tp + fn), tp + fp + tn + fn);
  return 1 - ratio(fp + fn, by_chance);
}

}  // namespace

Counts confusion(const BinaryRows& rows, Real threshold) {
  Counts counts;
  for (const BinaryRow& row : rows) {
    if (row.score >= threshold) {
      (row.positive ? counts.tp : counts.fp) += row.weight;
    } else {
      (row.positive ? counts.fn : counts.tn) += row.weight;
    }
  }
  return counts;
}

std::optional<Value> threshold_metric(const Counts& counts, const Request& request) {
  const auto [tp, fp, tn, fn] = counts;
  const std::string& name = request.name;
  if (name == "tp") return Value{tp};
  if (name == "fp") return Value{fp};
  if (name == "tn") return Value{tn};
  if (name == "fn") return Value{fn};
  if (name == "accuracy") return Value{ratio(tp + tn, tp + fp + tn + fn)};
  if (name == "error_rate") return Value{ratio(fp + fn, tp + fp + tn + fn)};
  if (name == "precision") return Value{ratio(tp, tp + fp)};
  if (name == "recall" || name == "sensitivity" || name == "tpr") return Value{ratio(tp, tp + fn)};
  if (name == "specificity") return Value{ratio(tn, tn + fp)};
  if (name == "fpr" || name == "far") return Value{ratio(fp, tn + fp)};
  if (name == "fnr" || name == "frr") return Value{ratio(fn, tp + fn)};
  if (name == "npv") return Value{ratio(tn, tn + fn)};
  if (name == "f1") return Value{f_score(counts, 1)};
  if (name == "fbeta") return Value{f_score(counts, request.parameter)};
  if (name == "jaccard" || name == "iou") return Value{ratio(tp, tp + fp + fn)};
  if (name == "balanced_accuracy") return Value{(ratio(tp, tp + fn) + ratio(tn, tn + fp)) / 2};
  if (name == "cohen_kappa") return Value{cohen_kappa(counts)};
  if (name == "positive_likelihood_ratio") return Value{ratio(tp * (fp + tn), fp * (tp + fn))};
  if (name == "negative_likelihood_ratio") return Value{ratio(fn * (fp + tn), tn * (tp + fn))};
  if (name == "mcc") {
    const Real margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn);
    return Value{ratio(tp * tn - fp * fn, std::sqrt(margins))};
  }
  return std::nullopt;
}

}  // namespace cumetrics::reference
