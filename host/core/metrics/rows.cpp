#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

using Kind = RowFormula::Kind;

Value mean(const Evidence& e) {
  Value value = ratio(e.terms[0], kernels::total(e.cells), "it is undefined in every row");
  value.left_out = e.rows_left_out;
  if (value.reason == nullptr && value.left_out > 0) value.reason = "rows where it is undefined";
  if (std::isinf(value.value)) value.reason = "a score is infinite";
  return value;
}

Value mean_gain(const Evidence& e) {
  if (std::isfinite(e.terms[0])) return mean(e);
  return undefined_because("y_true has a negative relevance, or one that is too large");
}

bool is_count(double k) { return k >= 1 && k == std::floor(k); }

/// A binary metric's formula, parameter and limits, over a row formula.
Definition borrowed(std::string_view name, std::string_view text, RowFormula::Kind kind) {
  for (Definition definition : probability_metrics()) {
    if (definition.name != name) continue;
    definition.text = text;
    definition.of_rows = {kind};
    return definition;
  }
  return {};
}

std::vector<Definition> multiclass_metrics() {
  Definition log_loss = borrowed(
      "log_loss",
      "The mean of -ln(probability of the true class), which is clipped to [e, 1 - e] only if a "
      "bound is given.",
      Kind::class_loss);
  log_loss.terms = [](double bound) {
    return std::vector<Term>{{Term::Kind::value, -std::log1p(-bound), -std::log(bound)}};
  };
  Definition ece =
      borrowed("ece", "The binary ece of the top class's probability.", Kind::confidence);
  ece.row_label = Kind::correct;
  return {
      {.name = "top_k_accuracy",
       .text = "The share of rows whose true class is among the k highest scores; of equal scores "
               "the earlier column is the higher.",
       .formula = mean,
       .of_rows = RowFormula{Kind::true_class_rank},
       .terms =
           [](double k) {
             return std::vector<Term>{{Term::Kind::below, k}};
           },
       .demand = Demand::scores,
       .parameter = {"k, a whole number from 1", "top_k_accuracy@5", is_count}},
      {.name = "hinge_loss",
       .text = "The mean of max(0, 1 - (true class's score - highest other score)).",
       .formula = mean,
       .of_rows = RowFormula{Kind::class_hinge},
       .terms = value_terms,
       .demand = Demand::scores,
       .range = non_negative},
      log_loss,
      {.name = "brier",
       .text = "The mean over rows of the sum over classes of (indicator - probability)^2.",
       .formula = mean,
       .of_rows = RowFormula{Kind::class_brier},
       .terms = value_terms,
       .demand = Demand::probabilities,
       .range = {0, 2}},
      ece,
  };
}

std::vector<Definition> multilabel_metrics() {
  const auto of_row = [](std::string_view name, std::string_view text, RowFormula formula) {
    return Definition{.name = name,
                      .text = text,
                      .formula = mean,
                      .of_rows = formula,
                      .terms = value_terms,
                      .demand = formula.sorts() ? Demand::scores : Demand::threshold};
  };
  Definition subset =
      of_row("subset_accuracy", "The share of rows with every label right.", {Kind::label_errors});
  subset.terms = [](double) { return std::vector<Term>{{Term::Kind::below, 1e-100}}; };
  subset.aliases = {"accuracy"};
  Definition fbeta = of_row("fbeta_samples", "The mean of each row's F-beta over its labels.",
                            {Kind::label_fbeta, from_parameter, undefined});
  fbeta.parameter = {"b, from 1e-100 to 1e100", "fbeta_samples@2",
                     [](double beta) { return beta >= 1e-100 && beta <= 1e100; }};
  Definition coverage =
      of_row("coverage_error", "The mean number of a row's top scores that hold all of its labels.",
             {Kind::coverage});
  coverage.range = non_negative;
  return {
      subset,
      of_row("precision_samples",
             "The mean of each row's precision; 0 for a row with labels but no prediction.",
             {Kind::label_precision, 0, undefined}),
      of_row("recall_samples", "The mean of each row's recall over its labels.",
             {Kind::label_recall, undefined, undefined}),
      of_row("f1_samples", "The mean of each row's F1 over its labels.",
             {Kind::label_fbeta, 1, undefined}),
      fbeta,
      of_row("jaccard_samples", "The mean of each row's Jaccard index over its labels.",
             {Kind::label_jaccard, 0, undefined}),
      of_row("roc_auc_samples", "The mean of each row's roc_auc over its labels.",
             {Kind::row_auc, 0, undefined}),
      of_row("average_precision_samples",
             "The mean of each row's average_precision over its labels.",
             {Kind::row_average_precision, 0, undefined}),
      of_row("label_ranking_average_precision",
             "average_precision_samples, counting a row without labels as 1.",
             {Kind::label_ranking_precision}),
      of_row("label_ranking_loss",
             "The mean share of a row's label pairs that are ordered wrongly or tied; 0 for a row "
             "without pairs.",
             {Kind::label_ranking_loss}),
      coverage,
  };
}

std::vector<Definition> relevance_metrics() {
  constexpr double every_position = 0x1p31;
  return {
      {.name = "dcg",
       .text =
           "With y_true as each column's relevance and the columns ranked by y_pred: the mean "
           "over rows of the sum of relevance / log2(1 + position). Ties share their positions.",
       .formula = mean_gain,
       .of_rows = RowFormula{Kind::dcg, from_parameter},
       .terms = value_terms,
       .parameter = {"optional: how many top positions count", "dcg@10", is_count, every_position},
       .range = {-kernels::infinity, kernels::infinity}},
      {.name = "ndcg",
       .text =
           "The mean of each row's dcg over its best possible dcg; 0 where nothing is relevant.",
       .formula = mean_gain,
       .of_rows = RowFormula{Kind::ndcg, from_parameter},
       .terms = value_terms,
       .parameter = {"optional: how many top positions count", "ndcg@10", is_count,
                     every_position}},
  };
}

}  // namespace

std::vector<Term> value_terms(double) {
  return {{Term::Kind::value, -kernels::infinity, kernels::infinity}};
}

std::vector<Definition> row_metrics(Task task) {
  if (task == Task::regression) return relevance_metrics();
  return task == Task::multiclass ? multiclass_metrics() : multilabel_metrics();
}

}  // namespace cumetrics::core
