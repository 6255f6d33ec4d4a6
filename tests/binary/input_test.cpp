#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryInput);

/// Each family alone, since each may read the input in a pass of its own.
std::vector<Names> families() { return {{"f1"}, {"roc_auc"}, {"brier"}}; }

/// Spoils three rows that lie in different chunks, and gives the phrases that report them.
Names spoil(Column& column, Real value, const std::string& argument) {
  const std::size_t first = column.rows() / 2 + 17;
  for (const std::size_t row : {first, first + 1, column.rows() - 1}) column.values[row] = value;
  return {argument, "3", "row " + std::to_string(first)};
}

Sample spoilable(Weights weights = Weights::none) {
  Sample sample = binary_sample({.rows = scaled(9000, 2100), .weights = weights});
  sample.truth = sample.truth.as(DType::float32);
  return sample;
}

TEST_P(BinaryInput, ANanScoreIsAnError) {
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32, DType::float64}) {
    for (const Real nan : {not_a_number, -not_a_number}) {
      expect_binary_error({{0, 1, 0, 1}, {{0.1, nan, 0.3, 0.8}, dtype}}, {},
                          {"y_score", "NaN", "row 1"});
    }
  }
}

TEST_P(BinaryInput, ANegativeWeightIsAnError) {
  for (const DType dtype : {DType::int8, DType::int64, DType::float16, DType::float64}) {
    expect_binary_error({{1, 0, 1, 0}, {0.9, 0.6, 0.4, 0.1}, {{2, 1, -1, 1}, dtype}}, {},
                        {"weights", "1", "row 2"});
  }
}

TEST_P(BinaryInput, ErrorsGiveTheArgumentTheCountAndTheFirstRow) {
  for (const Names& metrics : families()) {
    SCOPED_TRACE(metrics.front());
    Sample sample = spoilable();
    expect_binary_error(sample, {.metrics = metrics},
                        spoil(sample.predictions, not_a_number, "y_score"));
    sample = spoilable();
    expect_binary_error(sample, {.metrics = metrics}, spoil(sample.truth, not_a_number, "y_true"));
    for (const Real weight : {not_a_number, -1e-300L, infinity}) {
      sample = spoilable(Weights::smooth);
      expect_binary_error(sample, {.metrics = metrics}, spoil(sample.weights, weight, "weights"));
    }
  }
}

TEST_P(BinaryInput, NanInARowOfWeightZeroIsStillAnError) {
  expect_binary_error({{0, 1, 0}, {0.1, 0.9, not_a_number}, {1, 1, 0}}, {}, {"y_score", "row 2"});
}

TEST_P(BinaryInput, DroppingCountsRowsNotValues) {
  Sample sample = spoilable(Weights::smooth);
  spoil(sample.predictions, not_a_number, "y_score");
  sample.truth.values[0] = sample.weights.values[0] = sample.weights.values[40] = not_a_number;
  const BinaryOptions drop = {
      .metrics = binary_metrics(), .curves = {"roc"}, .missing = Missing::drop};
  EXPECT_EQ(check_binary(sample, drop).dropped, 5);
  sample.weights = {};
  EXPECT_EQ(check_binary(sample, drop).dropped, 4);
}

TEST_P(BinaryInput, DroppingDoesNotExcuseBadWeights) {
  for (const Real weight : {-1.0L, infinity}) {
    expect_binary_error({{0, 1}, {0.1, 0.9}, {1, weight}}, {.missing = Missing::drop},
                        {"weights", "row 1"});
  }
}

TEST_P(BinaryInput, RowsLeftOutAffectNeitherTheLabelsNorTheRange) {
  const std::vector<Known> perfect = {{"accuracy", 1}, {"roc_auc", 1}, {"brier", 0}};
  expect_binary({{0, 1, 7, 1}, {0, 1, -5, infinity}, {1, 1, 0, -0.0}}, perfect);
  expect_binary({{0, 1, 7, not_a_number}, {0, 1, not_a_number, 9}}, perfect,
                {.missing = Missing::drop});
  expect_binary({{0, 1, -100, -100}, {0, 1, not_a_number, 9}, {1, 1, 1, -1}}, perfect,
                {.ignore = -100});
}

TEST_P(BinaryInput, IgnoredRowsAmongMany) {
  Sample sample = binary_sample({.rows = scaled(9000, 2100), .scores = Scores::heavy_ties});
  for (std::size_t row = 0; row < sample.truth.rows(); ++row) {
    if (row < 1100 || row % 3 == 0) sample.truth.values[row] = 255;
  }
  sample.truth = sample.truth.as(DType::uint8);
  check_binary(sample, {.metrics = binary_metrics(), .curves = {"pr"}, .ignore = 255});
}

TEST_P(BinaryInput, AnIgnoredLabelThatTheDtypeCannotHoldMatchesNothing) {
  const Sample sample = {{{0, 255}, DType::uint8}, {0.25, 0.75}};
  for (const Real ignore : {-1.0L, 256.0L, 0.5L}) {
    expect_binary(sample, {{"roc_auc", 1}}, {.positive = 255, .ignore = ignore});
  }
}

TEST_P(BinaryInput, NoRows) {
  const BinaryOptions options = {
      .metrics = binary_metrics(), .curves = {"roc", "pr"}, .ignore = 9, .missing = Missing::drop};
  expect_binary({}, {{"tp", 0}, {"accuracy", not_a_number}, {"roc_auc", not_a_number}});
  check_binary({}, options);
  check_binary({{0, 1}, {0.25, 0.75}, {0, 0}}, options);
  check_binary({{9, 1}, {0.25, not_a_number}}, options);
}

TEST_P(BinaryInput, ConventionalLabelsNeedNoPositive) {
  const Column scores = {0.25, 0.75, 0.125};
  expect_binary({{-1, 1, -1}, scores}, {{"roc_auc", 1}});
  expect_binary({{0.0, 1, -0.0}, scores}, {{"roc_auc", 1}});
  expect_binary({{-1, -1, -1}, scores}, {{"tn", 2}, {"fp", 1}});
  expect_binary({{0, 1, 0}, scores}, {{"roc_auc", 0}}, {.positive = 0});
}

TEST_P(BinaryInput, OtherLabelsNeedAPositive) {
  const std::vector<Column> pairs = {{1, 2},
                                     {-1, 0},
                                     {0, 0.5},
                                     {{0, 255}, DType::uint8},
                                     {{0x1p64L - 1, 1}, DType::uint64},
                                     {{0x1p60L, 0x1p60L + 1}, DType::int64},
                                     {1 + 0x1p-52, 1}};
  for (const Column& labels : pairs) {
    SCOPED_TRACE(labels.at(0));
    const Sample sample = {labels, {0.25, 0.75}};
    expect_binary_error(sample, {}, {"y_true", "positive"});
    expect_binary(sample, {{"roc_auc", 1}, {"tp", 1}}, {.positive = labels.at(1)});
    expect_binary(sample, {{"roc_auc", 0}, {"tp", 0}}, {.positive = labels.at(0)});
  }
}

TEST_P(BinaryInput, APositiveThatIsNeitherLabelIsAnError) {
  expect_binary_error({{3, 7}, {0.25, 0.75}}, {.positive = 5}, {"positive", "3", "7"});
}

TEST_P(BinaryInput, AThirdLabelIsAnErrorThatListsTheLabels) {
  expect_binary_error({{-1, 0, 1}, {0.25, 0.5, 0.75}}, {}, {"y_true", "-1", "0", "1"});
  expect_binary_error({{0, 0.5, 1}, {0.25, 0.5, 0.75}}, {}, {"y_true", "0.5"});
  for (const Names& metrics : families()) {
    for (const Real third : {11, 35, 99}) {
      Sample sample = spoilable();
      for (Real& label : sample.truth.values) label = label == 1 ? 47 : 23;
      sample.truth.values.back() = third;
      expect_binary_error(sample, {.metrics = metrics, .positive = 47},
                          {"y_true", "23", "47", std::to_string(std::lround(third))});
    }
  }
}

TEST_P(BinaryInput, ShapesMustAgree) {
  const Column three = {0, 1, 0};
  const Column four = {0, 1, 0, 1};
  expect_binary_error({three, four}, {}, {"y_score", "3", "4"});
  expect_binary_error({three, three, four}, {}, {"weights", "3", "4"});
  expect_binary_error({{0, 1}, four.with_columns(2)}, {}, {"y_score"});
}

TEST_P(BinaryInput, BadOptionsAreErrors) {
  const Sample sample = {{0, 1}, {0.25, 0.75}};
  expect_binary_error(sample, {.metrics = Names{"roc_acu"}}, {"roc_acu", "roc_auc"});
  expect_binary_error(sample, {.curves = {"lift"}}, {"lift"});
  expect_binary_error(sample, {.threshold = not_a_number}, {"threshold"});
  for (const std::string& name :
       Names{"mse", "fbeta", "fbeta@", "fbeta@two", "fbeta@2x", "fbeta@nan", "f1@2",
             "tpr_at_fpr@1.5", "partial_auc@0", "min_dcf@1", "ece@0", "ece@2.5", "log_loss@0.7",
             "precision_at_recall@-0.1"}) {
    SCOPED_TRACE(name);
    expect_input_error([&] { binary(sample, {.metrics = Names{name}}); },
                       {name.substr(0, name.find('@'))});
  }
}

}  // namespace
}  // namespace cumetrics::testing
