#include <cmath>
#include <stdexcept>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BootstrapCompare);

TEST_P(BootstrapCompare, BinaryModelsShareTheirResamples) {
  Sample sample = binary_sample({120, Scores::heavy_ties, Weights::some_zero});
  const std::vector<Column> others = {blurred(sample.predictions, 1),
                                      blurred(sample.predictions, 2).as(DType::float16)};
  for (const Resampling resampling : {Resampling::multinomial, Resampling::poisson}) {
    const BinaryOptions options = {
        .metrics = Names{"roc_auc", "f1", "brier"},
        .ci = Bootstrap{.replicates = 50, .method = Method::percentile, .resampling = resampling}};
    const Comparison comparison = compare_binary(sample, others, options);
    EXPECT_EQ(comparison.models, (Names{"a", "b", "c"}));
    expect_reference(comparison.at("a"), sample, options);
    expect_reference(comparison.at("c"), with_predictions(sample, others[1]), options);
    EXPECT_EQ(comparison.differences.size(), 9U);
    for (const Difference& difference : comparison.differences)
      expect_paired(comparison, difference);
    expect_paired(comparison, comparison.difference("c", "a", "roc_auc"));
    sample.cluster = random_clusters(120);
  }
}

TEST_P(BootstrapCompare, RegressionModelsShareTheirResamples) {
  const Sample sample = regression_sample({.rows = 120, .outputs = 2});
  const Column other = blurred(sample.predictions, 1);
  const RegressionOptions options = {
      .metrics = Names{"rmse", "r2", "median_ae"},
      .ci = Bootstrap{.replicates = 50, .method = Method::percentile}};
  const Comparison comparison = compare_regression(sample, {other}, options);
  expect_reference(comparison.at("b"), with_predictions(sample, other), options);
  EXPECT_EQ(comparison.differences.size(), 3U);
  for (const Difference& difference : comparison.differences) expect_paired(comparison, difference);
  expect_close(comparison.difference("a", "b", "rmse").p_value, 2.0 / 51, "the least p-value");
}

TEST_P(BootstrapCompare, UndefinedReplicatesAreLeftOutOfThePValue) {
  const Sample sample = {{1, 0, 1, 0, 0, 0}, {6, 5, 4, 3, 2, 1}};
  const Comparison comparison =
      compare_binary(sample, {{3, 5, 4, 6, 2, 1}},
                     {.metrics = Names{"roc_auc"},
                      .ci = Bootstrap{.replicates = 100, .method = Method::percentile}});
  const Difference difference = comparison.difference("a", "b", "roc_auc");
  expect_paired(comparison, difference);
  EXPECT_GT(interval_of(difference).undefined_replicates, 0);
}

TEST_P(BootstrapCompare, AModelDoesNotDifferFromItself) {
  const Sample sample = binary_sample({.rows = 120});
  const Comparison comparison =
      compare_binary(sample, {sample.predictions},
                     {.metrics = Names{"roc_auc", "youden"}, .ci = Bootstrap{.replicates = 50}});
  const Difference auc = comparison.difference("a", "b", "roc_auc");
  expect_limits(interval_of(auc), {0, 0});
  EXPECT_TRUE(interval_of(auc).degenerate);
  EXPECT_EQ(auc.p_value, 1);

  const Difference youden = comparison.difference("a", "b", "youden");
  expect_no_limits(interval_of(youden));
  EXPECT_TRUE(std::isnan(youden.p_value));
}

TEST_P(BootstrapCompare, ARowThatOneModelLacksIsDroppedForAll) {
  Sample sample = binary_sample({.rows = 120});
  Column other = blurred(sample.predictions, 1);
  other.values[17] = not_a_number;
  expect_input_error([&] { compare_binary(sample, {other}, {}); }, {"NaN", "row 17"});

  const BinaryOptions options = {.metrics = Names{"roc_auc", "f1"},
                                 .missing = Missing::drop,
                                 .ci = Bootstrap{.replicates = 9}};
  const RegressionOptions errors = {.metrics = Names{"mse"}, .missing = Missing::drop};
  const Comparison classifiers = compare_binary(sample, {other}, options);
  const Comparison regressors = compare_regression(sample, {other}, errors);
  sample.predictions.values[17] = not_a_number;
  expect_reference(classifiers.at("a"), sample, options);
  expect_reference(regressors.at("a"), sample, errors);
}

TEST_P(BootstrapCompare, WithoutAnIntervalOnlyValuesDiffer) {
  const Sample sample = {{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}};
  const Comparison comparison = compare_binary(sample, {{9, 1, 8, 2}}, {});
  const Difference difference = comparison.difference("b", "a", "roc_auc");
  EXPECT_EQ(difference.value, 0.375);
  EXPECT_TRUE(std::isnan(difference.p_value));
  EXPECT_FALSE(difference.interval.has_value());
  // Only the first model has a default threshold.
  EXPECT_TRUE(comparison.at("a").confusion.has_value());
  EXPECT_THROW(static_cast<void>(comparison.difference("a", "b", "f1")), std::out_of_range);
  EXPECT_THROW(static_cast<void>(comparison.at("z")), std::out_of_range);
}

TEST_P(BootstrapCompare, AnUndefinedDifferenceHasAReason) {
  const Difference difference =
      compare_binary({{1, 0}, {0.9, 0.1}}, {{0.2, 0.1}}, {.metrics = Names{"precision"}})
          .difference("a", "b", "precision");
  EXPECT_TRUE(std::isnan(difference.value));
  EXPECT_NE(difference.reason, "");
}

TEST_P(BootstrapCompare, ModelsMustHaveTheSameRows) {
  expect_input_error(
      [&] {
        compare_binary({{1, 0}, {0.9, 0.1}}, {{0.1, 0.2, 0.3}}, {});
      },
      {"2", "3"});
}

}  // namespace
}  // namespace cumetrics::testing
