#include <algorithm>
#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BootstrapDeLong);

void expect_delong(const Metric& metric, Real variance, Real level) {
  const Interval& interval = interval_of(metric);
  const auto [low, high] = reference::normal_limits(metric.value, std::sqrt(variance), level);
  expect_close(interval.standard_error, std::sqrt(variance), "the standard error");
  expect_limits(interval, {std::max<Real>(low, 0), std::min<Real>(high, 1)});
  EXPECT_TRUE(interval.replicates.empty());
}

TEST_P(BootstrapDeLong, FourRowsReachBothEndsOfTheRange) {
  const Report report = binary({{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}}, {.ci = DeLong{}});
  ASSERT_EQ(report.metrics.size(), 1U);
  expect_delong(report.at("roc_auc"), 5.0 / 32, 0.95);
  expect_limits(interval_of(report.at("roc_auc")), {0, 1});
}

TEST_P(BootstrapDeLong, EqualsThePairwiseDefinition) {
  for (const Scores scores : all_scores) {
    SCOPED_TRACE(name_of(scores));
    const Sample sample =
        binary_sample({scores == Scores::long_ties ? scaled(6000, 2500) : 1100, scores});
    const Report report =
        check_binary(sample, {.metrics = Names{"roc_auc", "rank_loss"}, .ci = DeLong{0.9}});
    const Real variance = reference::delong_variance(reference_rows(sample));
    for (const Metric& metric : report.metrics) expect_delong(metric, variance, 0.9);
    EXPECT_EQ(interval_of(report.at("roc_auc")).degenerate, variance == 0);
  }
}

TEST_P(BootstrapDeLong, RowOrderChangesNothing) {
  const Sample sample = binary_sample({scaled(140'000, 2500), Scores::crowded});
  expect_same(binary(shuffled(sample), {.ci = DeLong{}}), binary(sample, {.ci = DeLong{}}),
              Match::rounding);
}

TEST_P(BootstrapDeLong, EqualWeightsAndZerosAreAccepted) {
  Sample sample = binary_sample({.rows = 300, .weights = Weights::tenths});
  for (std::size_t row = 0; row < 300; row += 4) sample.weights.values[row] = 0;
  expect_delong(check_binary(sample, {.ci = DeLong{}}).at("roc_auc"),
                reference::delong_variance(reference_rows(sample)), 0.95);
}

TEST_P(BootstrapDeLong, AClassOfOneRowGivesNoInterval) {
  for (const Column& labels : {Column{1, 0, 0, 0}, Column{1, 1, 0, 1}, Column{1, 1, 1, 1}}) {
    expect_no_limits(
        interval_of(check_binary({labels, {3, 1, 2, 4}}, {.ci = DeLong{}}).at("roc_auc")));
  }
}

TEST_P(BootstrapDeLong, WhatItCannotHandleIsAnError) {
  const Sample sample = {{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}};
  expect_binary_error(sample, {.metrics = Names{"roc_auc", "f1"}, .ci = DeLong{}},
                      {"DeLong", "f1"});
  expect_binary_error({sample.truth, sample.predictions, {1, 1, 2, 1}}, {.ci = DeLong{}},
                      {"DeLong", "weights"});
  expect_binary_error(sample, {.ci = DeLong{1.5}}, {"level"});
  expect_regression_error(sample, {.ci = DeLong{}}, {"DeLong"});
}

TEST_P(BootstrapDeLong, PairedDifferences) {
  Sample sample = binary_sample({scaled(2100, 700), Scores::heavy_ties});
  sample.predictions.values[3] = not_a_number;
  Random random(1);
  std::vector<Real> noisier = sample.predictions.values;
  for (Real& score : noisier) score += random.noise() / 20;
  const Sample other = {sample.truth, noisier};

  const Comparison comparison = compare_binary(
      sample, {other.predictions},
      {.metrics = Names{"roc_auc", "rank_loss"}, .missing = Missing::drop, .ci = DeLong{}});
  const Real error =
      std::sqrt(reference::delong_variance(reference_rows(sample), reference_rows(other)));
  for (const char* name : {"roc_auc", "rank_loss"}) {
    const Difference difference = comparison.difference("a", "b", name);
    const Real value = comparison.at("a").at(name).value - comparison.at("b").at(name).value;
    expect_close(difference.value, value, name);
    expect_close(difference.p_value, reference::normal_p_value(value, error), "the p-value");
    expect_close(interval_of(difference).standard_error, error, "the standard error");
    expect_limits(interval_of(difference), reference::normal_limits(value, error, 0.95));
  }
  expect_delong(comparison.at("b").at("roc_auc"), reference::delong_variance(reference_rows(other)),
                0.95);
}

TEST_P(BootstrapDeLong, ModelsThatRankAlikeDoNotDiffer) {
  const Sample sample = binary_sample({.rows = 300});
  const Difference difference =
      compare_binary(sample, {sample.predictions.as(DType::float64)}, {.ci = DeLong{}})
          .difference("a", "b", "roc_auc");
  expect_limits(interval_of(difference), {0, 0});
  EXPECT_TRUE(interval_of(difference).degenerate);
  EXPECT_FALSE(difference.p_value < 1);
}

}  // namespace
}  // namespace cumetrics::testing
