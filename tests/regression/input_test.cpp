#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(RegressionInput);

/// Spoils the last output of three rows, and gives the phrases that report them.
Names spoil(Column& column, Real value, const std::string& argument) {
  const std::size_t first = column.rows() / 2 + 17;
  for (const std::size_t row : {first, first + 1, column.rows() - 1}) {
    column.values[(row + 1) * column.columns - 1] = value;
  }
  return {argument, "3", "row " + std::to_string(first)};
}

TEST_P(RegressionInput, ErrorsGiveTheArgumentTheCountAndTheFirstRow) {
  const std::size_t rows = scaled(9000, 2100);
  for (const Real value : {not_a_number, infinity, -infinity}) {
    SCOPED_TRACE(value);
    Sample sample = regression_sample({.rows = rows, .dtype = DType::float32});
    expect_regression_error(sample, {.metrics = Names{"mse"}},
                            spoil(sample.truth, value, "y_true"));
    sample = regression_sample({.rows = rows});
    expect_regression_error(sample, {.metrics = Names{"median_ae"}},
                            spoil(sample.predictions, value, "y_pred"));
    sample = regression_sample({.rows = rows, .weights = Weights::smooth});
    expect_regression_error(sample, {}, spoil(sample.weights, value, "weights"));
  }
}

TEST_P(RegressionInput, ErrorsInALaterOutputGiveTheRow) {
  Sample sample = regression_sample({.rows = 600, .outputs = 4});
  expect_regression_error(sample, {}, spoil(sample.predictions, not_a_number, "y_pred"));
}

TEST_P(RegressionInput, BadValuesInFewRows) {
  expect_regression_error({{1, 2}, {1, 2}, {1, -1}}, {}, {"weights", "row 1"});
  expect_regression_error({{1, not_a_number}, {1, 2}, {1, 0}}, {}, {"y_true", "row 1"});
  expect_regression_error({{1, 2}, {{1, infinity}, DType::float16}}, {.missing = Missing::drop},
                          {"y_pred", "row 1"});
}

TEST_P(RegressionInput, ARowIsDroppedFromEveryOutput) {
  for (const std::size_t outputs : {1, 3}) {
    Sample sample =
        regression_sample({.rows = 1100, .weights = Weights::smooth, .outputs = outputs});
    spoil(sample.predictions, not_a_number, "y_pred");
    sample.truth.values[0] = sample.weights.values[0] = sample.weights.values[40] = not_a_number;
    const RegressionOptions drop = {.metrics = regression_metrics(), .missing = Missing::drop};
    EXPECT_EQ(check_regression(sample, drop).dropped, 5);
  }
}

TEST_P(RegressionInput, AWildRowOfWeightZeroChangesNothing) {
  expect_regression({{1e308, 1, 3}, {-1e308, 2, 2}, {0, 1, 1}},
                    {{"mse", 1}, {"r2", 0}, {"max_error", 1}, {"median_ae", 1}});
}

TEST_P(RegressionInput, NoRows) {
  const RegressionOptions options = {.metrics = regression_metrics(), .missing = Missing::drop};
  expect_regression({}, {{"mse", not_a_number}, {"max_error", not_a_number}});
  check_regression({}, options);
  check_regression({{1, 2}, {2, 1}, {0, 0}}, options);
  check_regression({{not_a_number, 2}, {2, not_a_number}}, options);
}

TEST_P(RegressionInput, ShapesMustAgree) {
  const Column three = {1, 2, 3};
  const Column four = {1, 2, 3, 4};
  expect_regression_error({three, four}, {}, {"y_pred", "3", "4"});
  expect_regression_error({three, three, four}, {}, {"weights", "3", "4"});
  expect_regression_error({{1, 2}, four.with_columns(2)}, {}, {"y_pred"});
}

TEST_P(RegressionInput, BadNamesAreErrors) {
  const Sample sample = {{1, 2}, {2, 1}};
  expect_regression_error(sample, {.metrics = Names{"rmsee"}}, {"rmsee"});
  expect_regression_error(sample, {.metrics = Names{"roc_auc"}}, {"roc_auc"});
  expect_regression_error(sample, {.metrics = Names{"pinball"}}, {"pinball"});
  expect_regression_error(sample, {.metrics = Names{"pinball@1.5"}}, {"pinball"});
}

TEST_P(RegressionInput, VectorsConvertByThemselves) {
  const std::vector<int> targets = {1, 2, 3, 4};
  const std::vector<float> predictions = {2, 2, 2, 2};
  EXPECT_EQ(cumetrics::regression(context(), targets, predictions).at("mae").value, 1);
  const Report matrix = cumetrics::regression(context(), ArrayView(targets).with_columns(2),
                                              ArrayView(predictions).with_columns(2),
                                              {.metrics = Names{"max_error"}});
  EXPECT_EQ(matrix.rows, 2);
  EXPECT_EQ(matrix.at("max_error").members, (std::vector<double>{1, 2}));
}

}  // namespace
}  // namespace cumetrics::testing
