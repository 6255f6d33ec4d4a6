#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(MulticlassExample);

std::vector<double> cells_of(const Report& report) {
  return {report.confusion_matrix.begin(), report.confusion_matrix.end()};
}

/// The top classes are 0, 0 (by a tie), 1 and 2.
Sample four_rows() {
  return {{0, 1, 1, 2},
          matrix(3, {0.5, 0.25, 0.25, 0.375, 0.375, 0.25, 0.25, 0.625, 0.125, 0.25, 0.25, 0.5})};
}

TEST_P(MulticlassExample, SixLabels) {
  const Report report =
      expect_multiclass({{0, 0, 0, 1, 1, 2}, {0, 0, 1, 1, 2, 2}}, {{"accuracy", 2.0 / 3},
                                                                   {"error_rate", 1.0 / 3},
                                                                   {"balanced_accuracy", 13.0 / 18},
                                                                   {"precision_macro", 2.0 / 3},
                                                                   {"precision_weighted", 0.75},
                                                                   {"f1[0]", 0.8},
                                                                   {"f1[2]", 2.0 / 3},
                                                                   {"f1_macro", 59.0 / 90},
                                                                   {"f1_micro", 2.0 / 3},
                                                                   {"f1_of_macro", 52.0 / 75},
                                                                   {"jaccard_macro", 0.5},
                                                                   {"cohen_kappa", 0.5},
                                                                   {"mcc", 12 / std::sqrt(528.0)}});
  EXPECT_EQ(report.task, "multiclass");
  EXPECT_EQ(cells_of(report), (std::vector<double>{2, 1, 0, 0, 1, 1, 0, 0, 1}));
}

TEST_P(MulticlassExample, FourRowsOfProbabilities) {
  expect_multiclass(four_rows(), {{"accuracy", 0.75},
                                  {"top_k_accuracy@1", 0.75},
                                  {"top_k_accuracy@2", 1},
                                  {"hinge_loss", 25.0 / 32},
                                  {"log_loss", -std::log(15.0 / 256) / 4},
                                  {"brier", 25.0 / 64},
                                  {"ece@2", 7.0 / 16},
                                  {"roc_auc_ovr_macro", 1},
                                  {"roc_auc_ovo_macro", 1},
                                  {"roc_auc_micro", 63.0 / 64}});
}

TEST_P(MulticlassExample, OneVsOneWeighsClassesUnlikeOneVsRest) {
  // Only class 0's score misorders a pair of rows, and against class 2.
  expect_multiclass({{0, 1, 1, 1, 2}, matrix(3, {5, 0, 0, 1, 9, 0, 1, 9, 0, 1, 9, 0, 7, 0, 9})},
                    {{"roc_auc_ovr_macro", 11.0 / 12},
                     {"roc_auc_ovr_weighted", 0.95},
                     {"roc_auc_ovo_macro", 5.0 / 6},
                     {"roc_auc_ovo_weighted", 0.9}});
}

TEST_P(MulticlassExample, ATieGoesToTheFirstColumn) {
  const Sample sample = {
      {7, 3, 5, 5},
      matrix(3, {-0.0, 0.0, 0.0, 2, 2, 1, 0, infinity, infinity, -infinity, -infinity, -infinity})};
  const Report report = expect_multiclass(
      sample, {{"accuracy", 0.25}, {"top_k_accuracy@2", 0.75}, {"top_k_accuracy@3", 1}},
      {.classes = {7, 3, 5}});
  EXPECT_EQ(cells_of(report), (std::vector<double>{1, 0, 0, 1, 0, 0, 1, 1, 0}));
}

TEST_P(MulticlassExample, WideScoresAreNotNarrowed) {
  for (const Column& scores :
       {Column({0x1p60L, 0x1p60L + 1, 0x1p60L + 3, 0x1p60L + 2}, DType::int64),
        Column{1 - 4e-10, 1 - 3e-10, 1 - 1e-10, 1 - 2e-10}}) {
    expect_multiclass({{1, 0}, scores.with_columns(2)}, {{"accuracy", 1}, {"roc_auc_macro", 0.5}});
  }
}

TEST_P(MulticlassExample, LargeLogitsDoNotOverflow) {
  expect_multiclass({{0, 1}, matrix(2, {2000, 1000, 3000, 1000})},
                    {{"log_loss", 1000}, {"brier", 1}, {"ece", 0.5}}, {.logits = true});
}

TEST_P(MulticlassExample, ACertainMissIsInfiniteUnlessClipped) {
  expect_multiclass({{0, 1}, matrix(2, {1, 0, 1, 0})},
                    {{"log_loss", infinity}, {"log_loss@0.25", -std::log(3.0 / 16) / 2}});
}

TEST_P(MulticlassExample, AnIgnoredClassIsNotAveragedIn) {
  const Report report = expect_multiclass(
      {{0, 1, 1, 2, 2}, {0, 1, 0, 2, 2}},
      {{"recall_macro", 0.75}, {"f1_macro", 5.0 / 6}, {"accuracy", 0.75}, {"precision_micro", 1}},
      {.ignore = 0});
  EXPECT_EQ(report.classes, (std::vector<Number>{1, 2}));
  EXPECT_EQ(cells_of(report), (std::vector<double>{1, 0, 0, 2}));
}

TEST_P(MulticlassExample, ACollapsedModelIsNotFlattered) {
  const Report report =
      expect_multiclass({{0, 0, 1, 1}, {0, 0, 0, 0}}, {{"precision_macro", 0.25},
                                                       {"precision[1]", not_a_number},
                                                       {"npv_macro", 0.25},
                                                       {"mcc_macro", 0},
                                                       {"mcc", not_a_number}});
  EXPECT_EQ(report.at("precision_macro").members, (std::vector<double>{0.5, 0}));
  EXPECT_EQ(report.at("precision_macro").left_out, 0);
}

TEST_P(MulticlassExample, AnAbsentClassIsLeftOutAndCounted) {
  const Report report =
      expect_multiclass(take(four_rows(), {0, 1, 2}), {{"recall_macro", 0.75},
                                                       {"balanced_accuracy", 0.75},
                                                       {"precision_macro", 0.75},
                                                       {"roc_auc_macro", 1},
                                                       {"roc_auc_ovo_macro", 1}});
  EXPECT_EQ(report.at("recall_macro").left_out, 1);
  EXPECT_EQ(report.at("roc_auc_ovo_macro").left_out, 2);
}

TEST_P(MulticlassExample, AMetricWithoutAnAverageHasAnEntryForEachClass) {
  const Report report = check_multiclass(four_rows(), {.metrics = Names{"fbeta@2", "mcc"},
                                                       .curves = {"roc"},
                                                       .label_names = {"cat", "dog", "eel"}});
  Names names;
  for (const Metric& metric : report.metrics) names.push_back(metric.name);
  EXPECT_EQ(names, (Names{"fbeta@2[cat]", "fbeta@2[dog]", "fbeta@2[eel]", "mcc"}));
}

TEST_P(MulticlassExample, MacroF1OverAHundredThousandClasses) {
  // Each class has one row, and the odd ones are predicted as the even one before.
  const std::size_t classes = scaled(100'000, 20'000);
  Sample sample = {sequence(classes), sequence(classes)};
  for (std::size_t row = 1; row < classes; row += 2) sample.predictions.values[row] -= 1;
  const Report report = multiclass(sample, {.metrics = Names{"f1_macro"}});
  expect_close(report.at("f1_macro").value, 1.0L / 3, "f1_macro");
  EXPECT_EQ(report.at("f1_macro").members.size(), classes);
  EXPECT_TRUE(report.confusion_matrix.empty());
  expect_multiclass_error(sample, {.confusion_matrix = true}, {"confusion", "GiB"});
}

TEST_P(MulticlassExample, MacroCurvesLieOnAGrid) {
  const Report report =
      check_multiclass(multiclass_sample({200, 3}),
                       {.metrics = Names{"roc_auc_macro"}, .curves = {"roc", "pr", "det"}});
  const Curve& roc = report.curve("roc_macro");
  const Curve& pr = report.curve("pr_macro");
  for (const Series& series : {roc.at("fpr"), roc.at("tpr"), pr.at("recall"), pr.at("precision")}) {
    ASSERT_EQ(series.size(), 1001U);
    EXPECT_TRUE(std::ranges::all_of(series, [](double x) { return x >= 0 && x <= 1; }));
  }
  expect_close(roc.at("fpr")[250], 0.25, "the grid of fpr");
  expect_close(pr.at("recall")[250], 0.25, "the grid of recall");
  const Series& tpr = roc.at("tpr");
  EXPECT_TRUE(std::ranges::is_sorted(tpr));
  const double area =
      (std::accumulate(tpr.begin(), tpr.end(), 0.0) - (tpr.front() + tpr.back()) / 2) / 1000;
  EXPECT_NEAR(area, report.at("roc_auc_macro").value, 1e-3);
  EXPECT_FALSE(roc.arrays.contains("thresholds"));
  EXPECT_THROW(static_cast<void>(report.curve("det_macro")), std::out_of_range);
}

Report from_matrices(const std::vector<Column>& matrices, const Names& metrics) {
  std::vector<Array> arrays;
  std::vector<ArrayView> views;
  views.reserve(matrices.size());
  for (const Column& cells : matrices) views.push_back(arrays.emplace_back(cells, false).view());
  return from_confusion(views, metrics);
}

void expect_from_matrices(const std::vector<Column>& matrices, const std::vector<Known>& known) {
  for (const Known& expected : known) {
    expect_close(from_matrices(matrices, {expected.metric}).at(expected.metric).value,
                 expected.value, expected.metric);
  }
}

TEST(MulticlassFromConfusion, TwoBinaryMatrices) {
  expect_from_matrices({matrix(2, {5, 2, 0, 8}), matrix(2, {6, 0, 3, 1}).as(DType::int32)},
                       {{"precision_macro", 0.9},
                        {"recall_macro", 5.0 / 8},
                        {"f1_of_macro", 45.0 / 61},
                        {"f1_macro", 29.0 / 45},
                        {"f1_micro", 18.0 / 23},
                        {"accuracy", 0.8}});
}

TEST(MulticlassFromConfusion, OneBinaryMatrixMeansClassOne) {
  expect_from_matrices({matrix(2, {4, 1, 2, 3})}, {{"precision", 0.75},
                                                   {"recall", 0.6},
                                                   {"f1", 2.0 / 3},
                                                   {"accuracy", 0.7},
                                                   {"recall_macro", 0.7}});
}

TEST(MulticlassFromConfusion, SeveralMatricesAverageOverEveryClassOfEach) {
  expect_from_matrices(
      {matrix(3, {2, 1, 0, 0, 1, 1, 0, 0, 1}), matrix(3, {1, 0, 0, 0, 1, 0, 0, 0, 2})},
      {{"recall_macro", 31.0 / 36}, {"recall_micro", 0.8}, {"accuracy", 0.8}});
}

TEST(MulticlassFromConfusion, OneMatrixEqualsItsRows) {
  const Sample sample = multiclass_sample({300, 5, Outputs::labels, Weights::smooth});
  std::vector<Real> cells(25);
  for (std::size_t row = 0; row < 300; ++row) {
    cells[static_cast<std::size_t>(5 * sample.truth.at(row) + sample.predictions.at(row))] +=
        sample.weights.at(row);
  }
  Column table = Column(cells).with_columns(5);
  table.layout = Layout::column_major;
  const Report report = from_matrices({table}, multiclass_label_metrics());
  MulticlassOptions options = {.metrics = Names{}};
  for (const Metric& metric : report.metrics) options.metrics->push_back(metric.name);
  ASSERT_EQ(requests_for(*options.metrics), multiclass_label_metrics());
  for (std::size_t i = 0; const reference::Value& expected : reference_values(sample, options)) {
    const Metric& metric = report.metrics[i++];
    expect_close(metric.value, expected.value, metric.name);
  }
}

TEST(MulticlassFromConfusion, BadMatricesAreErrors) {
  const Column good = matrix(2, {4, 1, 2, 3});
  for (const std::vector<Column>& matrices :
       std::vector<std::vector<Column>>{{},
                                        {matrix(3, {1, 2, 3, 4, 5, 6})},
                                        {good, sequence(9).with_columns(3)},
                                        {matrix(2, {4, -1, 2, 3})},
                                        {matrix(2, {4, not_a_number, 2, 3})}}) {
    expect_input_error([&] { from_matrices(matrices, {"accuracy"}); }, {"matri"});
  }
  expect_input_error([&] { from_matrices({good}, {"roc_auc_macro"}); }, {"roc_auc"});
}

}  // namespace
}  // namespace cumetrics::testing
