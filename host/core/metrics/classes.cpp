#include <algorithm>
#include <cmath>

#include "host/core/results.hpp"

namespace cumetrics::core {
namespace {

/// The sum over the classes, with the total weight scaled near 1 so that products are safe.
template <class Formula>
double sum(const Evidence& e, Formula formula) {
  if (e.classes.empty()) return 0;
  const double scale = kernels::weight_scale(kernels::total(e.classes[0]));
  long double total = 0;
  for (const Confusion& c : e.classes) {
    total += formula(Confusion{c.tp * scale, c.fp * scale, c.tn * scale, c.fn * scale});
  }
  return static_cast<double>(total);
}

double rows_of(const Confusion& c) { return c.tp + c.fn; }
double agreement(const Confusion& c) { return c.tp * c.tn - c.fp * c.fn; }

Value macro(const Evidence& e, std::string_view metric) {
  const auto formula = binary_metric(metric).formula;
  Result mean;
  for (const Confusion& cells : e.classes) mean.add(formula({.cells = cells}));
  if (std::isnan(mean.value())) return undefined_because(no_positives);
  return {.value = mean.value(),
          .reason = mean.left_out() > 0 ? "classes that never occur" : nullptr,
          .left_out = mean.left_out()};
}

Value accuracy(const Evidence& e) {
  return ratio(sum(e, [](auto c) { return c.tp; }), sum(e, rows_of), no_rows);
}

Value error_rate(const Evidence& e) {
  return ratio(sum(e, [](auto c) { return c.fn; }), sum(e, rows_of), no_rows);
}

Value hamming_loss(const Evidence& e) {
  return ratio(sum(e, [](auto c) { return c.fp + c.fn; }), sum(e, kernels::total), no_rows);
}

Value mcc(const Evidence& e) {
  const double all = sum(e, rows_of);
  // Predictions of an ignored label are a class of their own, with no true rows.
  const double stray = sum(e, [](auto c) { return c.fn - c.fp; });
  const double actual = sum(e, [](auto c) { return (c.tp + c.fn) * (c.fp + c.tn); });
  const double predicted = sum(e, [](auto c) { return (c.tp + c.fp) * (c.tn + c.fn); }) +
                           (stray > 1e-13 * all ? stray * (all - stray) : 0);
  if (!(actual > 0)) return undefined_because("y_true has only one class");
  if (!(predicted > 0)) return undefined_because("only one class was predicted");
  const double spread = actual == predicted ? actual : std::sqrt(actual) * std::sqrt(predicted);
  return {std::clamp(sum(e, agreement) / spread, -1., 1.)};
}

Value cohen_kappa(const Evidence& e) {
  return ratio(sum(e, agreement), sum(e, [](auto c) { return (c.tp + c.fn) * (c.tn + c.fn); }),
               "the labels and the predictions are all one class");
}

Value f1_of_macro(const Evidence& e) {
  const Value precision = macro(e, "precision");
  Value recall = macro(e, "recall");
  const double both = precision.value + recall.value;
  if (both > 0) recall.value *= 2 * precision.value / both;
  return recall;
}

}  // namespace

std::vector<Definition> class_metrics(Task task) {
  const Definition harmonic{.name = "f1_of_macro",
                            .text = "The harmonic mean of precision_macro and recall_macro.",
                            .formula = f1_of_macro,
                            .demand = Demand::threshold};
  if (task == Task::multilabel) {
    return {{.name = "hamming_loss",
             .text = "The share of all rows' labels that are predicted wrongly.",
             .formula = hamming_loss,
             .demand = Demand::threshold},
            harmonic};
  }
  return {
      {.name = "accuracy", .text = "The share of rows predicted rightly.", .formula = accuracy},
      {.name = "error_rate",
       .text = "The share of rows predicted wrongly.",
       .formula = error_rate,
       .aliases = {"hamming_loss"}},
      {.name = "balanced_accuracy",
       .text = "The mean recall of the classes that occur.",
       .formula = [](const Evidence& e) { return macro(e, "recall"); }},
      {.name = "mcc",
       .text = "Matthews' correlation, in Gorodkin's form for many classes.",
       .formula = mcc,
       .range = {-1, 1}},
      {.name = "cohen_kappa",
       .text = "Agreement beyond chance: (accuracy - chance) / (1 - chance).",
       .formula = cohen_kappa,
       .range = {-1, 1}},
      harmonic,
  };
}

std::vector<Definition> pair_metrics() {
  const auto auc = [](const Evidence& e) { return binary_metric("roc_auc").formula(e); };
  return {
      {.name = "roc_auc_ovo_macro",
       .text = "Hand and Till's AUC: over the rows of each two classes, the mean of the roc_auc of "
               "each one's column; then the mean over the pairs.",
       .formula = auc,
       .measures = {Measure::Kind::discordant_area},
       .demand = Demand::scores},
      {.name = "roc_auc_ovo_weighted",
       .text = "roc_auc_ovo_macro with each pair weighted by its rows.",
       .formula = auc,
       .measures = {Measure::Kind::discordant_area},
       .demand = Demand::scores},
  };
}

}  // namespace cumetrics::core
