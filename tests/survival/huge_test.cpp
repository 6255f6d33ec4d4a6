// More rows than 32 bits can count, against closed forms. The largest test takes 5 GB.

#include "support/expect.hpp"

#include <gtest/gtest.h>

namespace cumetrics::testing {
namespace {

/// Four rows, repeated. Their AUC is 5/8, and at a threshold of 2 they are one of each cell.
constexpr std::array<std::int8_t, 4> period_labels = {1, 0, 1, 0};
constexpr std::array<std::int8_t, 4> period_scores = {3, 3, 1, 0};

struct Repeated {
  explicit Repeated(std::int64_t rows) : labels(rows), scores(rows) {
    for (std::int64_t row = 0; row < rows; ++row) {
      labels[row] = period_labels[row % 4];
      scores[row] = period_scores[row % 4];
    }
  }

  std::vector<std::int8_t> labels;
  std::vector<std::int8_t> scores;
};

const BinaryOptions binary_options = {.metrics = {"tp", "tn", "roc_auc", "average_precision"},
                                      .threshold = 2};
const MulticlassOptions multiclass_options = {.metrics = {"accuracy"}, .classes = {0, 1, 3}};
const RegressionOptions regression_options = {.metrics = {"mse", "mae", "r2"}};

void expect_repeated(const Report& report, std::int64_t rows) {
  EXPECT_EQ(report.rows, rows);
  const double quarter = static_cast<double>(rows) / 4;
  if (report.task == "binary") {
    EXPECT_EQ(report.at("tp").value, quarter);
    EXPECT_EQ(report.at("tn").value, quarter);
    expect_close(report.at("roc_auc").value, 0.625, "roc_auc");
    expect_close(report.at("average_precision").value, 7.0L / 12, "average_precision");
  } else if (report.task == "multiclass") {
    expect_close(report.at("accuracy").value, 0.5, "accuracy");
    EXPECT_EQ(report.confusion_matrix[0], quarter);
  } else {
    expect_close(report.at("mse").value, 3.25, "mse");
    expect_close(report.at("mae").value, 1.25, "mae");
    expect_close(report.at("r2").value, -12, "r2");
  }
}

template <class T>
ArrayView broadcast(const T& value, std::int64_t rows) {
  ArrayView view(&value, rows);
  view.stride = 0;
  return view;
}

constexpr std::int64_t past_31_bits = (std::int64_t{1} << 31) + 4096;
constexpr std::int64_t past_32_bits = (std::int64_t{1} << 32) + 4096;

TEST(Huge, AnAccumulatorTakesMoreThan2To32Rows) {
  constexpr std::int64_t rows = 1 << 24;
  constexpr std::int64_t batches = past_32_bits / rows + 1;
  const Repeated batch(rows);
  for (const TaskOptions& options :
       std::vector<TaskOptions>{binary_options, multiclass_options, regression_options}) {
    Accumulator all(options);
    for (std::int64_t i = 0; i < batches; ++i) all.update(batch.labels, batch.scores);
    EXPECT_LT(all.bytes(), 1 << 20);
    expect_repeated(Accumulator::deserialize(all.serialize()).compute(), batches * rows);
  }
}

TEST(Huge, OneCallTakesMoreThan2To31Rows) {
  Repeated all(past_31_bits);
  Context context;
  expect_repeated(binary(context, all.labels, all.scores, binary_options), past_31_bits);
  expect_repeated(multiclass(context, all.labels, all.scores, multiclass_options), past_31_bits);
  expect_repeated(regression(context, all.labels, all.scores, regression_options), past_31_bits);
  all.labels.back() = 5;
  expect_input_error([&] { binary(context, all.labels, all.scores, binary_options); },
                     {"row " + std::to_string(past_31_bits - 1)});
}

TEST(Huge, OneCellHoldsMoreThan2To32Rows) {
  const std::int8_t one = 1;
  const ArrayView ones = broadcast(one, past_32_bits);
  Context context;
  const Report report = binary(context, ones, ones, {.metrics = {"tp"}, .curves = {"counts"}});
  EXPECT_EQ(report.at("tp").value, past_32_bits);
  EXPECT_EQ(report.curve("counts").at("tp").back(), past_32_bits);
  EXPECT_EQ(multiclass(context, ones, ones).confusion_matrix[0], past_32_bits);
}

}  // namespace
}  // namespace cumetrics::testing
