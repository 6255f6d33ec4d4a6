#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

constexpr const char* none_predicted_positive = "no row was predicted positive";
constexpr const char* none_predicted_negative = "no row was predicted negative";
constexpr const char* nothing_positive = "no row is positive or was predicted positive";

/// Cells near 1, exactly in proportion, so that their products neither overflow nor vanish.
Confusion rescaled(const Confusion& c) {
  const double scale = kernels::weight_scale(kernels::total(c));
  return {c.tp * scale, c.fp * scale, c.tn * scale, c.fn * scale};
}

Value accuracy(const Evidence& e) {
  return ratio(e.cells.tp + e.cells.tn, kernels::total(e.cells), no_rows);
}

Value error_rate(const Evidence& e) {
  return ratio(e.cells.fp + e.cells.fn, kernels::total(e.cells), no_rows);
}

/// The share of a prediction that is right. If the class occurs, never predicting it is a failure.
Value predictive_value(double right, double wrong, double missed, const char* reason) {
  if (right + wrong > 0) return {right / (right + wrong)};
  return undefined_because(reason, missed > 0 ? InAverage::zero : InAverage::left_out);
}

Value precision(const Evidence& e) {
  return predictive_value(e.cells.tp, e.cells.fp, e.cells.fn, none_predicted_positive);
}

Value npv(const Evidence& e) {
  return predictive_value(e.cells.tn, e.cells.fn, e.cells.fp, none_predicted_negative);
}

Value recall(const Evidence& e) { return ratio(e.cells.tp, e.cells.tp + e.cells.fn, no_positives); }

Value fnr(const Evidence& e) { return ratio(e.cells.fn, e.cells.tp + e.cells.fn, no_positives); }

Value specificity(const Evidence& e) {
  return ratio(e.cells.tn, e.cells.tn + e.cells.fp, no_negatives);
}

Value fpr(const Evidence& e) { return ratio(e.cells.fp, e.cells.tn + e.cells.fp, no_negatives); }

Value f_score(const Confusion& cells, double beta) {
  const Confusion c = rescaled(cells);
  const double found = (1 + beta * beta) * c.tp;
  return ratio(found, found + beta * beta * c.fn + c.fp, nothing_positive);
}

Value jaccard(const Evidence& e) {
  return ratio(e.cells.tp, e.cells.tp + e.cells.fp + e.cells.fn, nothing_positive);
}

Value balanced_accuracy(const Evidence& e) {
  const Value positives = recall(e);
  const Value negatives = specificity(e);
  if (positives.reason != nullptr) return positives;
  return {(positives.value + negatives.value) / 2, negatives.reason};
}

Value rate_ratio(Value part, Value whole, const char* reason, InAverage in_average) {
  if (part.reason != nullptr) return part;
  if (whole.reason != nullptr) return whole;
  return whole.value > 0 ? Value{part.value / whole.value} : undefined_because(reason, in_average);
}

Value positive_likelihood_ratio(const Evidence& e) {
  return rate_ratio(recall(e), fpr(e), "there is no false positive", InAverage::left_out);
}

Value negative_likelihood_ratio(const Evidence& e) {
  return rate_ratio(fnr(e), specificity(e), "there is no true negative", InAverage::undefined);
}

Value mcc(const Evidence& e) {
  for (const auto margin : {recall, specificity, precision, npv}) {
    if (const Value rate = margin(e); rate.reason != nullptr) return rate;
  }
  const Confusion c = rescaled(e.cells);
  const double actual = (c.tp + c.fn) * (c.tn + c.fp);
  const double predicted = (c.tp + c.fp) * (c.tn + c.fn);
  const double spread = actual == predicted ? actual : std::sqrt(actual) * std::sqrt(predicted);
  return {std::clamp((c.tp * c.tn - c.fp * c.fn) / spread, -1., 1.)};
}

Value cohen_kappa(const Evidence& e) {
  const Confusion c = rescaled(e.cells);
  return ratio(2 * (c.tp * c.tn - c.fp * c.fn),
               (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn),
               "the labels and the predictions are all one class");
}

}  // namespace

std::vector<Definition> threshold_metrics() {
  return {
      {.name = "tp",
       .text = "True positives: positive rows predicted positive, or their weight.",
       .formula = [](const Evidence& e) { return Value{e.cells.tp}; },
       .range = non_negative},
      {.name = "fp",
       .text = "False positives: negative rows predicted positive, or their weight.",
       .formula = [](const Evidence& e) { return Value{e.cells.fp}; },
       .range = non_negative},
      {.name = "tn",
       .text = "True negatives: negative rows predicted negative, or their weight.",
       .formula = [](const Evidence& e) { return Value{e.cells.tn}; },
       .range = non_negative},
      {.name = "fn",
       .text = "False negatives: positive rows predicted negative, or their weight.",
       .formula = [](const Evidence& e) { return Value{e.cells.fn}; },
       .range = non_negative},
      {.name = "accuracy", .text = "(TP + TN) / all.", .formula = accuracy},
      {.name = "error_rate", .text = "(FP + FN) / all.", .formula = error_rate},
      {.name = "precision", .text = "TP / (TP + FP).", .formula = precision},
      {.name = "recall",
       .text = "TP / (TP + FN).",
       .formula = recall,
       .aliases = {"sensitivity", "tpr"}},
      {.name = "specificity", .text = "TN / (TN + FP).", .formula = specificity},
      {.name = "fpr", .text = "FP / (FP + TN).", .formula = fpr, .aliases = {"far"}},
      {.name = "fnr", .text = "FN / (FN + TP).", .formula = fnr, .aliases = {"frr"}},
      {.name = "npv", .text = "TN / (TN + FN).", .formula = npv},
      {.name = "f1",
       .text = "2 TP / (2 TP + FP + FN).",
       .formula = [](const Evidence& e) { return f_score(e.cells, 1); }},
      {.name = "fbeta",
       .text = "(1 + b^2) TP / ((1 + b^2) TP + b^2 FN + FP).",
       .formula = [](const Evidence& e) { return f_score(e.cells, e.parameter); },
       .parameter = {"b, from 1e-100 to 1e100", "fbeta@2",
                     [](double beta) { return beta >= 1e-100 && beta <= 1e100; }}},
      {.name = "mcc",
       .text = "Matthews' correlation between the labels and the predictions.",
       .formula = mcc,
       .range = {-1, 1}},
      {.name = "balanced_accuracy",
       .text = "The mean of recall and specificity.",
       .formula = balanced_accuracy},
      {.name = "cohen_kappa",
       .text = "Agreement beyond chance: (accuracy - chance) / (1 - chance).",
       .formula = cohen_kappa,
       .range = {-1, 1}},
      {.name = "jaccard", .text = "TP / (TP + FP + FN).", .formula = jaccard, .aliases = {"iou"}},
      {.name = "positive_likelihood_ratio",
       .text = "recall / fpr.",
       .formula = positive_likelihood_ratio,
       .range = non_negative},
      {.name = "negative_likelihood_ratio",
       .text = "fnr / specificity.",
       .formula = negative_likelihood_ratio,
       .range = non_negative},
  };
}

}  // namespace cumetrics::core
