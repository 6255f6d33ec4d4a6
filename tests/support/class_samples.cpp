#include "support/class_samples.hpp"

#include <algorithm>
#include <cmath>

namespace cumetrics::testing {
namespace {

/// The truth, or as often any class.
std::size_t guess(std::size_t truth, std::size_t classes, Random& random) {
  return random.below(2) == 0 ? truth : static_cast<std::size_t>(random.below(classes));
}

std::vector<Real> outputs_for(std::size_t truth, const ClassRecipe& recipe, Random& random) {
  if (recipe.outputs == Outputs::labels)
    return {static_cast<Real>(guess(truth, recipe.classes, random))};
  std::vector<Real> scores(recipe.classes);
  if (recipe.outputs == Outputs::eighths) {
    const std::size_t favourite = guess(truth, recipe.classes, random);
    for (int eighth = 0; eighth < 8; ++eighth)
      scores[guess(favourite, recipe.classes, random)] += 0.125L;
    return scores;
  }
  for (Real& score : scores) score = random.noise();
  scores[truth] += 1;
  if (recipe.outputs == Outputs::logits) return scores;
  Real sum = 0;
  for (Real& score : scores) sum += score = std::exp(score);
  for (Real& score : scores) score /= sum;
  return scores;
}

}  // namespace

std::string name_of(Outputs outputs) {
  constexpr std::array names = {"probabilities", "eighths", "logits", "labels"};
  return std::string("outputs: ") + names.at(static_cast<std::size_t>(outputs));
}

Sample multiclass_sample(const ClassRecipe& recipe) {
  Random random(recipe.seed);
  const Column truth = uneven_keys(recipe.rows, sequence(recipe.classes), recipe.seed + 1000);
  std::vector<Real> outputs;
  for (const Real label : truth.values) {
    const std::vector<Real> row = outputs_for(static_cast<std::size_t>(label), recipe, random);
    outputs.insert(outputs.end(), row.begin(), row.end());
  }
  return {truth.as(DType::int32),
          recipe.outputs == Outputs::labels
              ? Column(outputs, DType::int32)
              : Column(outputs, recipe.dtype).with_columns(recipe.classes),
          random_weights(recipe.rows, recipe.weights, recipe.seed)};
}

Sample multilabel_sample(const ClassRecipe& recipe) {
  const Sample cells = binary_sample(
      {.rows = recipe.rows * recipe.classes,
       .scores = recipe.outputs == Outputs::logits ? Scores::signed_logits : Scores::smooth,
       .dtype = DType::float64,
       .seed = recipe.seed});
  std::vector<Real> outputs = cells.predictions.values;
  for (Real& score : outputs) {
    if (recipe.outputs == Outputs::eighths) score = std::round(8 * score) / 8;
    if (recipe.outputs == Outputs::labels) score = std::round(score);
  }
  return {cells.truth.as(DType::uint8).with_columns(recipe.classes),
          Column(outputs, recipe.dtype).with_columns(recipe.classes),
          random_weights(recipe.rows, recipe.weights, recipe.seed)};
}

Column relabelled(const Column& column, const Column& labels) {
  std::vector<Real> values = column.values;
  for (Real& value : values) value = labels.at(static_cast<std::size_t>(value));
  return Column(values, labels.dtype).with_columns(column.columns);
}

Names averaged(const Names& names) {
  Names forms;
  for (const std::string& name : names) {
    for (const char* form : {"_macro", "_micro", "_weighted"}) {
      forms.push_back(name);
      forms.back().insert(std::min(name.find('@'), name.size()), form);
    }
  }
  return forms;
}

Names multiclass_label_metrics() {
  return joined({{"accuracy", "error_rate", "balanced_accuracy", "mcc", "cohen_kappa",
                  "f1_of_macro", "precision", "fbeta@2"},
                 averaged(threshold_metrics())});
}

Names multiclass_score_metrics() {
  return joined({{"top_k_accuracy@1", "top_k_accuracy@2", "hinge_loss", "roc_auc_ovo_macro",
                  "roc_auc_ovo_weighted", "roc_auc", "eer"},
                 averaged(ranking_metrics())});
}

Names multiclass_metrics() {
  return joined({multiclass_label_metrics(),
                 multiclass_score_metrics(),
                 {"log_loss", "log_loss@0.05", "brier", "ece", "ece@4"}});
}

Names multilabel_row_metrics() {
  return {"hamming_loss",
          "subset_accuracy",
          "precision_samples",
          "recall_samples",
          "f1_samples",
          "fbeta_samples@2",
          "jaccard_samples",
          "roc_auc_samples",
          "average_precision_samples",
          "label_ranking_average_precision",
          "label_ranking_loss",
          "coverage_error"};
}

Names multilabel_metrics() {
  return joined({multilabel_row_metrics(),
                 {"f1_of_macro", "precision", "eer", "brier"},
                 averaged(binary_metrics())});
}

}  // namespace cumetrics::testing
