#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

namespace cumetrics::testing {
namespace {

/// A score that rises with `strength`, which is in (0, 1).
Real score_of(const BinaryRecipe& recipe, Real strength, Random& random) {
  const bool single = recipe.dtype == DType::float32;
  const Real logit = 12 * (strength - 0.5L);
  switch (recipe.scores) {
    case Scores::heavy_ties:
      return (std::floor(strength * 16) + 1) / 20;
    case Scores::long_ties:
      return random.below(500) == 0 ? strength : (std::floor(strength * 3) + 1) / 4;
    case Scores::all_equal:
      return 0.5;
    case Scores::crowded:
      if (random.below(100) == 0) return strength;
      return 0.5L + std::ldexp(std::floor(strength * 4000), single ? -24 : -53);
    case Scores::signed_logits:
      return logit;
    case Scores::infinities: {
      const Real least = single ? std::numeric_limits<float>::denorm_min()
                                : std::numeric_limits<double>::denorm_min();
      const std::array<Real, 6> magnitudes = {infinity, 0, least, logit, logit, logit};
      return std::copysign(magnitudes.at(static_cast<std::size_t>(random.below(6))), logit);
    }
    case Scores::wide_integers:
      return std::copysign(0x1p60L, logit) + std::floor(strength * 1000);
    default:
      return strength;
  }
}

Real weight_of(Weights weights, Random& random) {
  switch (weights) {
    case Weights::tenths:
      return 0.1L;
    case Weights::some_zero:
      return random.below(4);
    case Weights::huge_range:
      return std::ldexp(random.uniform(), static_cast<int>(random.below(100)) - 50);
    case Weights::near_1e200:
      return 1e200L * random.uniform();
    case Weights::near_1e_minus_200:
      return 1e-200L * random.uniform();
    default:
      return 3 * random.uniform();
  }
}

Column take(const Column& column, const std::vector<std::size_t>& rows) {
  if (column.values.empty()) return column;
  Column result = column;
  result.values.clear();
  for (const std::size_t row : rows) {
    for (std::size_t i = 0; i < column.columns; ++i) result.values.push_back(column.at(row, i));
  }
  return result;
}

}  // namespace

bool small_tests() {
#ifdef CUMETRICS_EMULATED
  return true;
#else
  const char* setting = std::getenv("CUMETRICS_SMALL_TESTS");
  return setting != nullptr && std::string_view(setting) == "1";
#endif
}

std::vector<std::size_t> boundary_sizes() {
  if (small_tests()) return {1, 2, 31, 33, 256, 257, 511, 1025, 2048, 4097};
  std::vector<std::size_t> sizes = {1, 2, 3};
  for (const std::size_t width : {8, 16, 32, 64, 256, 512, 1024, 2048, 4096}) {
    sizes.insert(sizes.end(), {width - 1, width, width + 1});
  }
  return sizes;
}

Real Random::uniform() { return (static_cast<Real>(engine_() >> 12) + 0.5L) * 0x1p-52L; }

Real Random::noise() {
  Real sum = 0;
  for (int term = 0; term < 3; ++term) sum += uniform();
  return 2 * sum - 3;
}

std::string name_of(Scores scores) {
  constexpr std::array names = {"smooth",         "heavy ties",    "long ties",  "ascending",
                                "descending",     "all equal",     "crowded",    "separable",
                                "rare positives", "signed logits", "infinities", "wide integers"};
  return std::string("scores: ") + names.at(static_cast<std::size_t>(scores));
}

std::string name_of(Weights weights) {
  constexpr std::array names = {"none",       "smooth",     "tenths",     "some zero",
                                "huge range", "near 1e200", "near 1e-200"};
  return std::string("weights: ") + names.at(static_cast<std::size_t>(weights));
}

Column random_weights(std::size_t rows, Weights weights, std::uint64_t seed) {
  if (weights == Weights::none) return {};
  Random random(~seed);
  std::vector<Real> values(rows);
  for (Real& value : values) value = weight_of(weights, random);
  return values;
}

Column random_clusters(std::size_t rows, std::uint64_t seed) {
  Random random(seed + 1000);
  const std::size_t clusters = rows / 4 + 1;
  std::vector<Real> ids(rows);
  for (Real& id : ids) id = random.below(clusters) * 0x100000001 - 0x300000000;
  return {ids, DType::int64};
}

Column uneven_keys(std::size_t rows, const Column& keys, std::uint64_t seed) {
  Random random(seed + 2000);
  std::vector<Real> values(rows);
  for (Real& key : values) {
    key = keys.at(static_cast<std::size_t>(reference::square(random.uniform()) * keys.rows()));
  }
  return {values, keys.dtype};
}

Column sequence(std::size_t count, Real first, Real step) {
  std::vector<Real> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + step * i;
  return {values, DType::int64};
}

Column blurred(const Column& predictions, std::uint64_t seed) {
  Random random(seed);
  std::vector<Real> values = predictions.values;
  for (Real& value : values) value = 0.9L * value + 0.1L * random.uniform();
  return Column(values).with_columns(predictions.columns);
}

Sample with_predictions(Sample sample, const Column& predictions) {
  sample.predictions = predictions;
  return sample;
}

Sample binary_sample(const BinaryRecipe& recipe) {
  Random random(recipe.seed);
  std::vector<Real> scores(recipe.rows);
  for (Real& strength : scores) strength = 0.001L + 0.998L * random.uniform();
  if (recipe.scores == Scores::ascending) std::ranges::sort(scores);
  if (recipe.scores == Scores::descending) std::ranges::sort(scores, std::greater{});

  std::vector<Real> labels;
  labels.reserve(recipe.rows);
  for (Real& score : scores) {
    const Real strength = score;
    Real chance = strength * strength;
    if (recipe.scores == Scores::separable) chance = strength > 0.7 ? 1 : 0;
    if (recipe.scores == Scores::rare_positives) chance /= 30;
    labels.push_back(random.uniform() < chance ? 1 : 0);
    score = score_of(recipe, strength, random);
  }
  const DType dtype = recipe.scores == Scores::wide_integers ? DType::int64 : recipe.dtype;
  return {{labels, DType::int32},
          {scores, dtype},
          random_weights(recipe.rows, recipe.weights, recipe.seed)};
}

Sample regression_sample(const RegressionRecipe& recipe) {
  Random random(recipe.seed);
  std::vector<Real> targets(recipe.rows * recipe.outputs);
  std::vector<Real> predictions(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    targets[i] = recipe.offset + recipe.scale * (1 + 9 * random.uniform());
    predictions[i] = targets[i] + recipe.scale * (random.noise() + 0.25L) / 4;
  }
  return {Column(targets, recipe.dtype).with_columns(recipe.outputs),
          Column(predictions, recipe.dtype).with_columns(recipe.outputs),
          random_weights(recipe.rows, recipe.weights, recipe.seed)};
}

Sample take(const Sample& sample, const std::vector<std::size_t>& rows) {
  return {take(sample.truth, rows),   take(sample.predictions, rows), take(sample.weights, rows),
          take(sample.cluster, rows), take(sample.group, rows),       take(sample.by, rows)};
}

Sample shuffled(const Sample& sample) {
  std::vector<std::size_t> rows(sample.truth.rows());
  std::iota(rows.begin(), rows.end(), 0);
  Random random(rows.size());
  for (std::size_t i = 1; i < rows.size(); ++i) {
    std::swap(rows[i], rows[static_cast<std::size_t>(random.below(i + 1))]);
  }
  return take(sample, rows);
}

Names joined(const std::vector<Names>& lists) {
  Names names;
  for (const Names& list : lists) names.insert(names.end(), list.begin(), list.end());
  return names;
}

Names threshold_metrics() {
  return {"tp",          "fp",         "tn",        "fn",
          "accuracy",    "error_rate", "precision", "recall",
          "specificity", "fpr",        "fnr",       "npv",
          "f1",          "fbeta@2",    "mcc",       "balanced_accuracy",
          "cohen_kappa", "jaccard"};
}

Names ranking_metrics() {
  return {"roc_auc",
          "rank_loss",
          "average_precision",
          "break_even",
          "eer",
          "ks",
          "youden",
          "best_f1",
          "partial_auc@0.1",
          "partial_auc_standardized@0.3",
          "tpr_at_fpr@0.01",
          "tpr_at_fpr@0.25",
          "tpr_at_fpr_interpolated@0.2",
          "recall_at_precision@0.75",
          "precision_at_recall@0.9",
          "min_dcf@0.05"};
}

Names probability_metrics() {
  return {"log_loss",           "log_loss@0.01",     "brier",
          "normalized_entropy", "calibration_ratio", "ece@10"};
}

Names binary_metrics() {
  return joined({threshold_metrics(), ranking_metrics(), probability_metrics()});
}

Names skill_metrics() {
  return {"hinge_loss", "positive_likelihood_ratio", "negative_likelihood_ratio", "d2_log_loss",
          "d2_brier"};
}

Names group_metrics() { return {"group_auc", "group_auc_by_positives", "group_auc_equal"}; }

Names regression_metrics() {
  return {"mse",  "rmse", "mae",         "r2",     "explained_variance", "max_error", "median_ae",
          "mape", "msle", "pinball@0.9", "pearson"};
}

Names deviance_metrics() {
  return {"rmsle",
          "mape@3",
          "poisson_deviance",
          "gamma_deviance",
          "tweedie_deviance@-1",
          "tweedie_deviance@0",
          "tweedie_deviance@1.5",
          "tweedie_deviance@3",
          "d2_tweedie@0",
          "d2_tweedie@1",
          "d2_tweedie@1.5",
          "d2_tweedie@2",
          "d2_pinball@0.9",
          "d2_absolute_error"};
}

Names gain_metrics() { return {"dcg", "dcg@2", "ndcg", "ndcg@3"}; }

}  // namespace cumetrics::testing
