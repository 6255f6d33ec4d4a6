#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryRanking);

/// Labels in order of falling score, which is the row's number from the end: the last scores 1.
Sample ranked(const Column& labels, Weights weights = Weights::none) {
  std::vector<Real> scores(labels.rows());
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = static_cast<Real>(scores.size() - i);
  return {labels, scores, random_weights(scores.size(), weights)};
}

Column alternating(std::size_t pairs, Real first) {
  std::vector<Real> labels(2 * pairs, first);
  for (std::size_t i = 1; i < labels.size(); i += 2) labels[i] = 1 - first;
  return labels;
}

TEST_P(BinaryRanking, FourRowsWithATiedPair) {
  for (const DType dtype : {DType::float32, DType::float64}) {
    expect_binary({{1, 0, 1, 0}, {{0.8, 0.8, 0.4, 0.2}, dtype}},
                  {{"roc_auc", 5.0 / 8},
                   {"rank_loss", 3.0 / 8},
                   {"average_precision", 7.0 / 12},
                   {"break_even", 0.5, 0.8},
                   {"eer", 0.5, 0.8},
                   {"youden", 0.5, 0.4},
                   {"ks", 0.5, 0.4},
                   {"best_f1", 0.8, 0.4},
                   {"partial_auc@0.25", 1.0 / 32},
                   {"partial_auc@1", 5.0 / 8},
                   {"partial_auc_standardized@0.75", 0.6},
                   {"tpr_at_fpr@0.25", 0, infinity},
                   {"tpr_at_fpr@0.5", 1, 0.4},
                   {"tpr_at_fpr_interpolated@0.25", 0.25},
                   {"tpr_at_fpr_interpolated@0.5", 1},
                   {"recall_at_precision@0.6", 1, 0.4},
                   {"recall_at_precision@0.9", 0, infinity},
                   {"precision_at_recall@0.5", 2.0 / 3, 0.4},
                   {"min_dcf@0.1", 1, infinity},
                   {"min_dcf@0.9", 0.5, 0.4}});
  }
}

TEST_P(BinaryRanking, LargeScoresAreNotSquashed) {
  expect_binary({{0, 0, 1, 1}, {{20, 21, 22, 23}, DType::float32}}, {{"roc_auc", 1}});
  expect_binary({{0, 0, 1, 1}, {40, 41, 42, 43}}, {{"roc_auc", 1}, {"best_f1", 1, 42}},
                {.logits = true});
}

TEST_P(BinaryRanking, ScoresOnBothSidesOfOneShareAScale) {
  expect_binary({{0, 0, 1, 1}, {0.8, 0.9, 1.1, 1.2}}, {{"roc_auc", 1}});
}

TEST_P(BinaryRanking, ABackwardsModelIsNotFlipped) {
  expect_binary(
      ranked({0, 0, 1, 1}),
      {{"roc_auc", 0}, {"eer", 1, 3}, {"youden", 0, infinity}, {"ks", 1, 3}, {"break_even", 0, 3}});
}

TEST_P(BinaryRanking, ScoresAreNotNarrowed) {
  const Column labels = {0, 0, 1, 1};
  expect_binary({labels, {1 - 4e-10, 1 - 3e-10, 1 - 2e-10, 1 - 1e-10}}, {{"roc_auc", 1}});
  expect_binary({labels, {0, 5e-324, 1e-323, 2e-323}}, {{"roc_auc", 1}});
  for (const DType dtype : {DType::int64, DType::uint64}) {
    for (const Real base : {0x1p60L, lowest(dtype), highest(dtype) - 3}) {
      const Report report = expect_binary({labels, {{base, base + 1, base + 2, base + 3}, dtype}},
                                          {{"roc_auc", 1}, {"youden", 1}});
      EXPECT_EQ(report.at("youden").threshold, base + 2);
    }
  }
}

TEST_P(BinaryRanking, BothZerosTie) {
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32, DType::float64}) {
    SCOPED_TRACE(name_of(dtype));
    expect_binary({{1, 0, 1, 0}, {{0.0, -0.0, 0.0, -0.0}, dtype}}, {{"roc_auc", 0.5}},
                  {.curves = {"roc"}});
  }
}

TEST_P(BinaryRanking, InfinitiesRankAndTie) {
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32, DType::float64}) {
    SCOPED_TRACE(name_of(dtype));
    expect_binary({{0, 1, 0, 1}, {{-infinity, -infinity, 0, infinity}, dtype}},
                  {{"roc_auc", 5.0 / 8}}, {.curves = {"roc", "pr"}});
  }
}

TEST_P(BinaryRanking, OneClass) {
  const BinaryOptions everything = {.metrics = ranking_metrics(), .curves = {"roc", "pr", "det"}};
  expect_binary(ranked({1, 1, 1}), {{"roc_auc", not_a_number},
                                    {"eer", not_a_number},
                                    {"average_precision", 1},
                                    {"break_even", 1, 1},
                                    {"best_f1", 1, 1}});
  expect_binary(
      ranked({0, 0, 0}),
      {{"roc_auc", not_a_number}, {"average_precision", not_a_number}, {"best_f1", not_a_number}});
  check_binary(ranked({1, 1, 1}), everything);
  check_binary(ranked({0, 0, 0}), everything);
}

TEST_P(BinaryRanking, AZeroWeightOnTop) {
  expect_binary({{0, 1, 0, 1}, {0.9, 0.8, 0.3, 0.2}, {0, 1, 1, 1}},
                {{"average_precision", 5.0 / 6}}, {.curves = {"pr"}});
}

TEST_P(BinaryRanking, WholeWeightsActAsRepeats) {
  const Sample weighted = {{1, 0, 1, 0}, {0.9, 0.6, 0.4, 0.1}, {2, 1, 1, 3}};
  const Sample repeated = take({weighted.truth, weighted.predictions}, {0, 0, 1, 2, 3, 3, 3});
  const BinaryOptions options = {.metrics = binary_metrics(), .curves = {"roc", "pr"}};
  expect_binary(weighted, {{"roc_auc", 11.0 / 12}});
  expect_same(binary(weighted, options), binary(repeated, options), Match::rounding);
}

TEST_P(BinaryRanking, EqualErrorRateBetweenPoints) {
  expect_binary({{1, 1, 1, 0, 0, 0, 0}, runs({{1, 0.9}, {5, 0.5}, {1, 0.1}})},
                {{"eer", 6.0 / 17, 0.5}});
}

TEST_P(BinaryRanking, EqualErrorRateInsideAStraightRun) {
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    expect_binary(ranked(runs({{6, 1}, {10, 0}, {4, 1}}), weights), {{"eer", 0.4, 11}});
  }
}

TEST_P(BinaryRanking, BreakEvenSharesATieAtTheCut) {
  expect_binary({{1, 1, 0, 0, 0, 1}, {9, 5, 5, 5, 5, 1}}, {{"break_even", 0.5, 5}});
}

TEST_P(BinaryRanking, TheHighestOfTiedThresholdsWins) {
  const std::size_t pairs = scaled(40'000, 1300);
  const auto top = static_cast<Real>(2 * pairs);
  const Real step = 2 / top;
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    SCOPED_TRACE(name_of(weights));
    expect_binary(ranked({1, 0, 0, 1}, weights), {{"best_f1", 2.0 / 3, 4}, {"ks", 0.5, 4}});
    expect_binary(ranked({1, 1, 0, 0}, weights), {{"tpr_at_fpr@0.5", 1, 3},
                                                  {"recall_at_precision@0.5", 1, 3},
                                                  {"precision_at_recall@0.5", 1, 4}});
    expect_binary(ranked(alternating(pairs, 1), weights),
                  {{"youden", step, top}, {"ks", step, top}, {"min_dcf@0.5", 1 - step, top}});
    expect_binary(ranked(alternating(pairs, 0), weights),
                  {{"youden", 0, infinity}, {"ks", step, top}, {"min_dcf@0.5", 1, infinity}});
  }
}

TEST_P(BinaryRanking, LimitsCompareAsDecimals) {
  // In float64, 100 times these limits misses the whole number, from below or from above.
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    SCOPED_TRACE(name_of(weights));
    expect_binary(ranked(alternating(100, 0), weights), {{"tpr_at_fpr@0.29", 0.29},
                                                         {"tpr_at_fpr@0.57", 0.57},
                                                         {"tpr_at_fpr@0.07", 0.07},
                                                         {"tpr_at_fpr_interpolated@0.29", 0.29},
                                                         {"tpr_at_fpr@0.2899999", 0.28}});
    expect_binary(ranked(alternating(100, 1), weights),
                  {{"precision_at_recall@0.07", 7.0 / 13},
                   {"precision_at_recall@0.55", 55.0 / 109},
                   {"precision_at_recall@0.0700001", 8.0 / 15}});
    expect_binary(
        ranked(runs({{45, 0}, {55, 1}}), weights),
        {{"recall_at_precision@0.55", 1, 1}, {"recall_at_precision@0.5500001", 0, infinity}});
  }
}

TEST_P(BinaryRanking, CurvesHaveAPointForEachDistinctScore) {
  const Report report =
      check_binary({{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}}, {.curves = {"roc", "pr", "det"}});
  const auto expect_array = [&](const char* curve, const char* name,
                                const std::vector<Real>& values) {
    const Series& series = report.curve(curve).at(name);
    ASSERT_EQ(series.size(), values.size()) << curve << ' ' << name;
    for (std::size_t i = 0; i < values.size(); ++i) expect_close(series[i], values[i], name);
  };
  expect_array("roc", "thresholds", {infinity, 0.8, 0.4, 0.2});
  expect_array("roc", "fpr", {0, 0.5, 0.5, 1});
  expect_array("roc", "tpr", {0, 0.5, 1, 1});
  expect_array("det", "fnr", {1, 0.5, 0, 0});
  expect_array("pr", "thresholds", {0.8, 0.4, 0.2});
  expect_array("pr", "recall", {0.5, 1, 1});
  expect_array("pr", "precision", {0.5, 2.0 / 3, 0.5});
}

}  // namespace
}  // namespace cumetrics::testing
