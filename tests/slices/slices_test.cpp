#include <cmath>
#include <stdexcept>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(Slices);

Sample sliced(Sample sample, const Column& keys) {
  sample.by = uneven_keys(sample.truth.rows(), keys);
  return sample;
}

/// The rows of one slice, as a sample without slices.
Sample rows_of(const Sample& sample, Number key) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sample.by.rows(); ++row) {
    if (sample.by.at(row) == key) rows.push_back(row);
  }
  Sample part = take(sample, rows);
  part.by = {};
  return part;
}

Column small_keys() { return {{2, 0, 5}, DType::uint8}; }
Column sparse_keys() { return {{0x1p60L + 1, -7, 0x1p60L, -0x1p63L}, DType::int64}; }

TEST_P(Slices, EveryBinaryMetric) {
  const BinaryOptions options = {.metrics = joined({binary_metrics(), {"hinge_loss"}}),
                                 .curves = {"roc", "pr"}};
  const std::size_t rows = scaled(1100, 300);
  const Sample sample = sliced(binary_sample({rows}), small_keys());
  expect_same(slice_of(check_binary(sample, options), 5), binary(rows_of(sample, 5), options),
              Match::rounding);
  check_binary(sliced(binary_sample({rows, Scores::heavy_ties, Weights::some_zero, DType::float64}),
                      sparse_keys()),
               options);
}

TEST_P(Slices, EveryMulticlassMetric) {
  const MulticlassOptions options = {.metrics = multiclass_metrics(), .curves = {"roc"}};
  const Sample sample = sliced(multiclass_sample({200, 3}), small_keys());
  expect_same(slice_of(check_multiclass(sample, options), 5),
              multiclass(rows_of(sample, 5), options), Match::rounding);
  check_multiclass(
      sliced(multiclass_sample({200, 3, Outputs::eighths, Weights::smooth}), sparse_keys()),
      options);
  check_multiclass(
      sliced(multiclass_sample({300, 30, Outputs::labels, Weights::smooth}), sparse_keys()),
      {.metrics = multiclass_label_metrics(), .ignore = 2});
}

TEST_P(Slices, EveryMultilabelMetric) {
  const MultilabelOptions options = {.metrics = multilabel_metrics()};
  const Sample sample = sliced(multilabel_sample({130, 3}), small_keys());
  expect_same(slice_of(check_multilabel(sample, options), 5),
              multilabel(rows_of(sample, 5), options), Match::rounding);
  check_multilabel(
      sliced(multilabel_sample({130, 3, Outputs::eighths, Weights::smooth}), sparse_keys()),
      options);
}

TEST_P(Slices, EveryRegressionMetric) {
  RegressionOptions options = {.metrics = joined({regression_metrics(), deviance_metrics()})};
  const Sample sample = sliced(regression_sample({300}), small_keys());
  expect_same(slice_of(check_regression(sample, options), 5),
              regression(rows_of(sample, 5), options), Match::rounding);
  options.metrics = joined({*options.metrics, gain_metrics()});
  check_regression(
      sliced(regression_sample({.rows = 130, .weights = Weights::some_zero, .outputs = 3}),
             sparse_keys()),
      options);
}

TEST_P(Slices, ASliceOfSeveralTilesBetweenTinyOnes) {
  const std::size_t rows = scaled(20'001, 4500);
  Column by = runs({{rows, 3}}).as(DType::int32);
  for (std::size_t row = 0; row < 12; ++row) by.values[row * 300] = row % 7;
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    SCOPED_TRACE(name_of(weights));
    Sample sample = binary_sample(
        {rows, weights == Weights::none ? Scores::smooth : Scores::long_ties, weights});
    sample.by = by;
    check_binary(sample, {.metrics = Names{"roc_auc", "average_precision", "eer", "f1", "brier"}});
    sample = regression_sample({rows, weights, DType::float64, 1e9});
    sample.by = by;
    check_regression(sample, {.metrics = Names{"mse", "r2", "median_ae"}});
  }
}

TEST_P(Slices, HundredsOfSlices) {
  const Column keys = sequence(scaled(300, 70), -20);
  const std::size_t rows = scaled(2500, 600);
  check_binary(sliced(binary_sample({rows}), keys), {.metrics = Names{"roc_auc", "youden", "f1"}});
  check_regression(sliced(regression_sample({rows}), keys), {.metrics = Names{"r2", "median_ae"}});
  check_multiclass(sliced(multiclass_sample({rows, 3}), keys),
                   {.metrics = Names{"f1_macro", "roc_auc_macro"}});
}

TEST_P(Slices, EachSliceIsCentredOnItself) {
  Sample sample = sliced(regression_sample({300}), small_keys());
  for (std::size_t row = 0; row < 300; ++row) {
    sample.truth.values[row] += 1e12 * sample.by.at(row);
    sample.predictions.values[row] += 1e12 * sample.by.at(row);
  }
  sample.truth = sample.truth.as(DType::float64);
  sample.predictions = sample.predictions.as(DType::float64);
  check_regression(sample, {.metrics = Names{"r2", "pearson"}});
}

TEST_P(Slices, WhatAllTheRowsDecideHoldsInEachSlice) {
  // The first slice alone would have a default threshold, and two classes.
  const Column by = {0, 0, 1, 1};
  const Report scores =
      check_binary({.truth = {0, 1, 0, 1}, .predictions = {0.2, 0.7, 3, 4}, .by = by});
  EXPECT_THROW(static_cast<void>(slice_of(scores, 0).at("f1")), std::out_of_range);
  const Report labels =
      check_multiclass({.truth = {0, 1, 2, 1}, .predictions = {0, 1, 2, 2}, .by = by},
                       {.metrics = Names{"recall_macro"}});
  EXPECT_EQ(slice_of(labels, 0).at("recall_macro").left_out, 1);
}

TEST_P(Slices, AKeyWithoutEvaluatedRowsHasNoSlice) {
  const Sample sample = {.truth = {0, 1, 9, 1, 0, 1, 0},
                         .predictions = {0.2, 0.7, 0.5, not_a_number, 0.1, 0.3, 0.6},
                         .weights = {1, 2, 1, 1, 0, 1, 1},
                         .by = {0.0, -0.0, 1, 2, 3, not_a_number, -0.5}};
  EXPECT_EQ(check_binary(sample, {.ignore = 9, .missing = Missing::drop}).slices.size(), 2U);
}

TEST_P(Slices, BadKeysAreErrors) {
  Sample sample = {.truth = {0, 1, 1}, .predictions = {0, 1, 0}, .by = {1, not_a_number, 2}};
  expect_binary_error(sample, {}, {"by", "row 1"});
  expect_multiclass_error(sample, {}, {"by", "row 1"});
  expect_regression_error(sample, {}, {"by", "row 1"});
  sample.by = {1, 2};
  expect_binary_error(sample, {}, {"by", "2", "3"});
}

TEST_P(Slices, TooManySlicesAreAnError) {
  if (small_tests()) GTEST_SKIP() << "needs 100,001 rows";
  const Column keys = sequence(100'001);
  expect_regression_error({.truth = keys, .predictions = keys, .by = keys}, {}, {"by", "slices"});
}

TEST_P(Slices, TooManyClassesTimesSlicesAreAnError) {
  const Column keys = sequence(4000);
  expect_multiclass_error({.truth = keys, .predictions = keys, .by = keys}, {},
                          {"slices", "classes", "limit"});
}

TEST_P(Slices, ModelsAreComparedInEachSlice) {
  const Sample sample =
      sliced(binary_sample({200, Scores::heavy_ties, Weights::smooth}), small_keys());
  const Column other = blurred(sample.predictions, 1);
  const BinaryOptions options = {.metrics = Names{"roc_auc", "brier"},
                                 .ci = Bootstrap{.replicates = 39, .method = Method::percentile}};
  const Comparison comparison = compare_binary(sample, {other}, options);
  expect_reference(comparison.at("b"), with_predictions(sample, other), options);
  ASSERT_EQ(comparison.differences.size(), 8U);
  EXPECT_FALSE(comparison.differences[1].slice.has_value());
  for (const Difference& difference : comparison.differences) expect_paired(comparison, difference);
  const Difference reversed = comparison.difference("b", "a", "brier", 5);
  EXPECT_EQ(reversed.slice, 5);
  expect_paired(comparison, reversed);
  EXPECT_THROW(static_cast<void>(comparison.difference("a", "b", "brier", 1)), std::out_of_range);
}

TEST_P(Slices, DeLongInEachSlice) {
  Sample sample = sliced(binary_sample({scaled(1100, 300), Scores::heavy_ties}), small_keys());
  sample.by.values[0] = 9;
  const Sample other = with_predictions(sample, blurred(sample.predictions, 1));
  const BinaryOptions options = {.ci = DeLong{}};
  const Report report = check_binary(sample, options);
  const Comparison comparison = compare_binary(sample, {other.predictions}, options);
  expect_same(comparison.at("a"), report, Match::rounding);
  expect_no_limits(interval_of(slice_of(report, 9).at("roc_auc")));
  for (const Number key : small_keys().values) {
    SCOPED_TRACE(key);
    const reference::BinaryRows a = reference_rows(rows_of(sample, key));
    const reference::BinaryRows b = reference_rows(rows_of(other, key));
    expect_close(interval_of(slice_of(report, key).at("roc_auc")).standard_error,
                 std::sqrt(reference::delong_variance(a)), "the standard error");
    const Difference difference = comparison.difference("a", "b", "roc_auc", key);
    const Real error = std::sqrt(reference::delong_variance(a, b));
    expect_limits(interval_of(difference), reference::normal_limits(difference.value, error, 0.95));
    expect_close(difference.p_value, reference::normal_p_value(difference.value, error),
                 "the p-value");
  }
}

}  // namespace
}  // namespace cumetrics::testing
