#include <stdexcept>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(Multilabel);

Names few_metrics() {
  return {
      "hamming_loss",  "f1_macro",      "f1_samples", "coverage_error", "average_precision_macro",
      "roc_auc_micro", "brier_weighted"};
}

/// The predictions are 011, 001 and 110.
Sample three_rows() {
  return {matrix(3, {0, 1, 0, 1, 0, 0, 1, 1, 0}),
          matrix(3, {0.25, 0.75, 0.5, 0.25, 0.25, 0.75, 0.75, 0.5, 0.125})};
}

TEST_P(Multilabel, ThreeRows) {
  const Report report = expect_multilabel(three_rows(),
                                          {{"hamming_loss", 1.0 / 3},
                                           {"subset_accuracy", 1.0 / 3},
                                           {"f1[cat]", 2.0 / 3},
                                           {"f1_macro", 5.0 / 9},
                                           {"f1_micro", 2.0 / 3},
                                           {"f1_weighted", 5.0 / 6},
                                           {"recall_macro", 0.75},
                                           {"f1_of_macro", 12.0 / 17},
                                           {"roc_auc_macro", 0.875},
                                           {"precision_samples", 0.5},
                                           {"f1_samples", 5.0 / 9},
                                           {"roc_auc_samples", 0.75},
                                           {"label_ranking_average_precision", 7.0 / 9},
                                           {"label_ranking_loss", 1.0 / 3},
                                           {"coverage_error", 2}},
                                          {.label_names = {"cat", "dog", "eel"}});
  EXPECT_EQ(report.task, "multilabel");
  EXPECT_EQ(report.at("roc_auc_macro").left_out, 1);
  EXPECT_EQ(report.class_confusion.size(), 3U);
}

TEST_P(Multilabel, RowsWithNoLabelOrEveryLabel) {
  // No row has a prediction.
  const Report report =
      expect_multilabel({matrix(2, {0, 0, 1, 1, 0, 1}), matrix(2, {0.1, 0.2, 0.1, 0.2, 0.2, 0.1})},
                        {{"precision_samples", 0},
                         {"roc_auc_samples", 0},
                         {"average_precision_samples", 0.75},
                         {"label_ranking_average_precision", 5.0 / 6},
                         {"label_ranking_loss", 1.0 / 3},
                         {"coverage_error", 4.0 / 3}});
  EXPECT_EQ(report.at("precision_samples").left_out, 1);
  EXPECT_EQ(report.at("roc_auc_samples").left_out, 2);
}

TEST_P(Multilabel, EveryMetric) {
  for (const Outputs outputs : {Outputs::probabilities, Outputs::eighths, Outputs::logits}) {
    for (const Weights weights : {Weights::none, Weights::some_zero}) {
      SCOPED_TRACE(name_of(outputs) + ", " + name_of(weights));
      check_multilabel(multilabel_sample({scaled(400, 130), 4, outputs, weights}),
                       {.metrics = multilabel_metrics(),
                        .curves = {"roc", "pr", "det"},
                        .logits = outputs == Outputs::logits});
    }
  }
}

TEST_P(Multilabel, ShapesAndMemoryOrders) {
  for (const Layout layout : {Layout::contiguous, Layout::column_major}) {
    for (const ClassRecipe& recipe :
         std::vector<ClassRecipe>{{1, 3},
                                  {scaled(5001, 1100), 2},
                                  {20, scaled(130, 70), Outputs::eighths, Weights::smooth}}) {
      SCOPED_TRACE(::testing::Message() << static_cast<int>(layout) << ", rows: " << recipe.rows);
      Sample sample = multilabel_sample(recipe);
      sample.predictions.layout = layout;
      sample.truth.layout = recipe.rows == 20 ? Layout::reversed : layout;
      check_multilabel(sample, {.metrics = few_metrics()});
    }
  }
}

TEST_P(Multilabel, DtypesOfLabelsAndScores) {
  for (const DType dtype : {DType::float16, DType::float64, DType::boolean}) {
    SCOPED_TRACE(name_of(dtype));
    Sample sample = multilabel_sample({.rows = 130, .dtype = dtype});
    sample.truth = dtype == DType::float64 ? relabelled(sample.truth, {{-1, 1}, DType::int8})
                                           : sample.truth.as(dtype);
    check_multilabel(sample, {.metrics = few_metrics()});
  }
  check_multilabel(multilabel_sample({130, 3, Outputs::labels, Weights::none, DType::int64}));
}

TEST_P(Multilabel, TheThresholdIsDecidedOnEveryColumn) {
  Sample sample = three_rows();
  sample.predictions.values.back() = -2;
  EXPECT_THROW(static_cast<void>(check_multilabel(sample).at("hamming_loss")), std::out_of_range);
  expect_multilabel_error(sample, {.metrics = Names{"f1_macro"}}, {"threshold"});
  expect_multilabel_error(sample, {.metrics = Names{"brier_macro"}}, {"logits"});
  expect_multilabel(sample, {{"hamming_loss", 1.0 / 3}, {"recall_micro", 0.5}},
                    {.threshold = 0.75});
}

TEST_P(Multilabel, NaNIsAnErrorOrDropsTheWholeRow) {
  Sample sample = multilabel_sample({600, 3, Outputs::probabilities, Weights::smooth});
  sample.truth = sample.truth.as(DType::float32);
  sample.predictions.values[3 * 400 + 2] = sample.predictions.values[3 * 500] = not_a_number;
  expect_multilabel_error(sample, {}, {"y_score", "2", "row 400"});
  sample.truth.values[1] = sample.weights.values[9] = not_a_number;
  EXPECT_EQ(check_multilabel(sample, {.metrics = few_metrics(), .missing = Missing::drop}).dropped,
            4);
}

TEST_P(Multilabel, BadInputIsAnError) {
  Sample sample = three_rows();
  expect_multilabel_error({sample.truth, matrix(2, {0, 1, 0, 1, 0, 1})}, {}, {"y_score", "3", "2"});
  expect_multilabel_error(sample, {.label_names = {"cat", "dog"}}, {"3", "2"});
  expect_multilabel_error(sample, {.metrics = Names{"top_k_accuracy@2"}}, {"top_k_accuracy"});
  expect_multilabel_error(sample, {.ci = DeLong{}}, {"DeLong"});
  sample.truth.values.back() = 2;
  expect_multilabel_error(sample, {}, {"y_true"});
}

}  // namespace
}  // namespace cumetrics::testing
