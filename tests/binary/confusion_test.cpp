#include <cmath>
#include <cstdint>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryConfusion);

Sample with_counts(std::size_t tp, std::size_t fp, std::size_t tn, std::size_t fn) {
  return {runs({{tp, 1}, {fp, 0}, {tn, 0}, {fn, 1}}), runs({{tp + fp, 1}, {tn + fn, 0}})};
}

TEST_P(BinaryConfusion, ThreeOfFivePositivesFoundAndOneFalseAlarm) {
  const Report report = expect_binary(with_counts(3, 1, 4, 2), {{"tp", 3},
                                                                {"fp", 1},
                                                                {"tn", 4},
                                                                {"fn", 2},
                                                                {"precision", 0.75},
                                                                {"recall", 0.6},
                                                                {"f1", 2.0 / 3},
                                                                {"accuracy", 0.7},
                                                                {"error_rate", 0.3},
                                                                {"specificity", 0.8},
                                                                {"fpr", 0.2},
                                                                {"fnr", 0.4},
                                                                {"npv", 2.0 / 3},
                                                                {"fbeta@2", 5.0 / 8},
                                                                {"fbeta@0.5", 5.0 / 7},
                                                                {"jaccard", 0.5},
                                                                {"balanced_accuracy", 0.7},
                                                                {"cohen_kappa", 0.4},
                                                                {"mcc", 10 / std::sqrt(600.0)}});
  EXPECT_TRUE(report.confusion.has_value());
}

TEST_P(BinaryConfusion, EveryPositiveFound) {
  expect_binary(with_counts(6, 1, 3, 0),
                {{"accuracy", 0.9}, {"precision", 6.0 / 7}, {"recall", 1}, {"f1", 12.0 / 13}});
}

TEST_P(BinaryConfusion, Aliases) {
  const Sample sample = with_counts(3, 1, 4, 2);
  expect_binary(sample, {{"sensitivity", 0.6}, {"far", 0.2}, {"frr", 0.4}, {"iou", 0.5}});
  expect_close(expect_binary(sample, {{"tpr", 0.6}}).at("recall").value, 0.6, "recall");
}

TEST_P(BinaryConfusion, NothingPredictedPositive) {
  expect_binary(with_counts(0, 0, 3, 2), {{"precision", not_a_number},
                                          {"mcc", not_a_number},
                                          {"f1", 0},
                                          {"fbeta@2", 0},
                                          {"jaccard", 0},
                                          {"cohen_kappa", 0},
                                          {"balanced_accuracy", 0.5}});
}

TEST_P(BinaryConfusion, OnlyTrueNegatives) {
  expect_binary(with_counts(0, 0, 3, 0), {{"accuracy", 1},
                                          {"recall", not_a_number},
                                          {"f1", not_a_number},
                                          {"jaccard", not_a_number},
                                          {"cohen_kappa", not_a_number},
                                          {"balanced_accuracy", not_a_number}});
}

TEST_P(BinaryConfusion, EveryPatternOfEmptyCells) {
  for (std::size_t cells = 0; cells < 16; ++cells) {
    SCOPED_TRACE(cells);
    check_binary(with_counts(cells & 1, cells & 2, cells & 4, cells & 8),
                 {.metrics = threshold_metrics()});
  }
}

TEST_P(BinaryConfusion, ALightCellIsNotLostBesideAHeavyOne) {
  expect_binary({{1, 0, 0, 1}, {1, 1, 0, 0}, {1e30, 1e30, 3, 1}},
                {{"tn", 3}, {"fn", 1}, {"npv", 0.75}});
  expect_binary({{1, 0, 0, 1}, {1, 1, 0, 0}, {3, 1, 1e30, 1e30}},
                {{"tp", 3}, {"fp", 1}, {"precision", 0.75}});
}

TEST_P(BinaryConfusion, AScoreAtTheThresholdIsPositive) {
  expect_binary({{1, 1}, {0.5, 0.25}}, {{"tp", 1}});
  expect_binary({{1, 1, 1}, {0.0, -0.0, -1e-320}}, {{"tp", 2}}, {.logits = true});
  expect_binary({{1, 1}, {infinity, 1e308}}, {{"tp", 1}}, {.threshold = infinity});
  expect_binary({{1, 1}, {-infinity, 0}}, {{"tp", 2}}, {.threshold = -infinity});
}

TEST_P(BinaryConfusion, ThresholdsCompareExactly) {
  const auto expect_found = [&](const Column& scores, Real threshold, Real found) {
    SCOPED_TRACE(name_of(scores.dtype));
    expect_binary({{1, 1}, scores}, {{"tp", found}}, {.threshold = threshold});
  };
  expect_found({{0.7, 0.8}, DType::float32}, 0.7, 1);
  expect_found({{0.1, 0.2}, DType::float16}, 0.1, 1);
  expect_found({{0.7, 0.8}, DType::bfloat16}, 0.7, 1);
  expect_found({1, 2}, 1 + 0x1p-60L, 1);
  expect_found({{2, 3}, DType::int32}, 2.5, 1);
  expect_found({{-3, -2}, DType::int8}, -2.5, 1);
  expect_found({{0x1p60L, 0x1p60L + 1}, DType::int64}, 0x1p60L + 1, 1);
  expect_found({{0x1p64L - 2, 0x1p64L - 1}, DType::uint64}, 0x1p64L - 1, 1);
}

TEST_P(BinaryConfusion, ThresholdsBeyondTheRangeOfTheDtype) {
  for (const DType dtype : all_dtypes) {
    SCOPED_TRACE(name_of(dtype));
    const Sample sample = {{1, 1}, {{lowest(dtype), highest(dtype)}, dtype}};
    expect_binary(sample, {{"tp", 0}}, {.threshold = 2 * highest(dtype)});
    expect_binary(sample, {{"tp", 2}}, {.threshold = 2 * lowest(dtype) - 1});
  }
}

TEST_P(BinaryConfusion, ThresholdsOnLogitsAreInLogits) {
  expect_binary({{1, 1, 1}, {0.25, 0.75, 2}}, {{"tp", 2}}, {.threshold = 0.5, .logits = true});
  expect_binary({{1, 1}, {0.25, 0.125}}, {{"tp", 2}}, {.logits = true});
}

TEST_P(BinaryConfusion, OneScoreOutsideTheUnitIntervalRemovesTheDefaultThreshold) {
  Sample sample = binary_sample({.rows = scaled(70'000, 1500)});
  for (const Real outlier : {1 + 0x1p-23L, -0x1p-149L}) {
    sample.predictions.values.back() = outlier;
    const Report report = check_binary(sample);
    EXPECT_FALSE(report.confusion.has_value());
    EXPECT_FALSE(report.settings.threshold.has_value());
    EXPECT_NO_THROW(static_cast<void>(report.at("roc_auc")));
    for (const char* name : {"f1", "accuracy", "log_loss", "brier"}) {
      EXPECT_THROW(static_cast<void>(report.at(name)), std::out_of_range) << name;
    }
  }
  expect_binary_error(sample, {.metrics = Names{"f1"}}, {"f1", "threshold"});
  expect_binary_error(sample, {.metrics = Names{"brier"}, .threshold = 0.5}, {"brier", "logits"});
  check_binary(sample, {.metrics = Names{"f1"}, .threshold = 0.5});
}

TEST_P(BinaryConfusion, TheUnitIntervalIsClosed) {
  expect_binary({{0, 0, 1}, {-0.0, 0, 1}}, {{"accuracy", 1}, {"brier", 0}, {"log_loss", 0}});
}

TEST_P(BinaryConfusion, CountsOutgrowNarrowTypes) {
  // Only a GPU passes 32 bits in a moment.
  const bool fast = GetParam().device_inputs && !GetParam().shrunken;
  const auto rows = static_cast<std::int64_t>(scaled((fast ? 1ULL << 32 : 1ULL << 24) + 1, 3001));
  const Array one = place({{1}, DType::float32});
  ArrayView ones = one.view();
  ones.rows = rows;
  ones.stride = 0;
  const Report report = cumetrics::binary(context(), ones, ones, {.metrics = Names{"tp"}});
  EXPECT_EQ(report.rows, rows);
  EXPECT_EQ(report.at("tp").value, static_cast<double>(rows));
}

}  // namespace
}  // namespace cumetrics::testing
