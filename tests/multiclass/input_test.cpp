#include <stdexcept>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(MulticlassInput);

Names few_metrics() { return {"accuracy", "mcc", "cohen_kappa", "f1_macro", "precision_micro"}; }

Names score_metrics() {
  return joined({few_metrics(),
                 {"top_k_accuracy@2", "log_loss", "roc_auc_macro", "roc_auc_ovo_macro", "recall"}});
}

Sample two_rows() { return {{0, 1}, matrix(2, {0.75, 0.25, 0.5, 0.5})}; }

TEST_P(MulticlassInput, HardLabelsOfEveryKind) {
  const Sample sample = multiclass_sample({scaled(2500, 300), 4, Outputs::labels});
  for (const Column& labels :
       std::vector<Column>{{{0, 1, 2, 255}, DType::uint8},
                           {{-128, -1, 0, 127}, DType::int8},
                           {{7, -2'000'000'000, 1000, 2'000'000'000}, DType::int32},
                           {{0x1p60L + 1, 0x1p60L, -0x1p63L, 0x1p63L - 1}, DType::int64},
                           {{0x1p64L - 1, 0x1p64L - 2, 0x1p63L, 0}, DType::uint64},
                           {{3, 2, 1, 0}, DType::float16},
                           {-1, 5, 2, 1e300}}) {
    SCOPED_TRACE(name_of(labels.dtype));
    check_multiclass({relabelled(sample.truth, labels), relabelled(sample.predictions, labels)},
                     {.metrics = few_metrics()});
  }
  check_multiclass({{{0, 1, 1}, DType::boolean}, {{1, 1, 0}, DType::boolean}});
}

TEST_P(MulticlassInput, ProbabilitiesAreNotTakenForLabels) {
  expect_multiclass_error({{0, 1, 1}, {0.25, 0.5, 1}}, {}, {"y_pred", "0.25", "whole number"});
}

TEST_P(MulticlassInput, MixedDtypesCompareByValue) {
  expect_multiclass({{{0, 1, 2, 200}, DType::uint8}, {{-0.0, 1, 2, -56}, DType::float32}},
                    {{"accuracy", 0.75}});
  expect_multiclass({{{-1, 5}, DType::int64}, {{0x1p64L - 1, 5}, DType::uint64}},
                    {{"accuracy", 0.5}});
  expect_multiclass({{{20000001, 3}, DType::int32}, {{20000000, 3}, DType::float32}},
                    {{"accuracy", 0.5}});
}

TEST_P(MulticlassInput, ManySparseLabels) {
  const Sample sample = multiclass_sample({1100, 200, Outputs::labels, Weights::smooth});
  const Column labels = sequence(200, -0x1p40L, 0x300000001);
  check_multiclass(
      {relabelled(sample.truth, labels), relabelled(sample.predictions, labels), sample.weights},
      {.metrics = few_metrics()});
}

TEST_P(MulticlassInput, ALabelOnlyInRowsOfWeightZeroIsNoClass) {
  EXPECT_EQ(check_multiclass({{0, 1, 5, 1}, {0, 1, 6, 0}, {1, 2, 0, 1}}).classes,
            (std::vector<Number>{0, 1}));
}

TEST_P(MulticlassInput, ClassesNameTheColumnsAndSetTheOrder) {
  const Column labels({40, -3, 0x1p60L + 1, 0x1p60L}, DType::int64);
  Sample sample = multiclass_sample({200, 4});
  sample.truth = relabelled(sample.truth, labels);
  check_multiclass(sample, {.metrics = score_metrics(), .classes = labels.values});
  check_multiclass({{2, 0, 0, 2}, {2, 2, 0, 0}}, {.metrics = few_metrics(), .classes = {2, 9, 0}});
}

TEST_P(MulticlassInput, AnIgnoredLabelWithAndWithoutAColumn) {
  for (const Outputs outputs : {Outputs::probabilities, Outputs::labels}) {
    SCOPED_TRACE(name_of(outputs));
    const Names metrics = outputs == Outputs::labels ? few_metrics() : score_metrics();
    Sample sample = multiclass_sample({200, 4, outputs, Weights::smooth});
    check_multiclass(sample, {.metrics = metrics, .ignore = 1});
    for (std::size_t row = 0; row < 200; row += 7) sample.truth.values[row] = -100;
    check_multiclass(sample, {.metrics = metrics, .ignore = -100});
  }
}

TEST_P(MulticlassInput, NaNIsAnErrorOrDropsTheRow) {
  for (const Outputs outputs : {Outputs::probabilities, Outputs::labels}) {
    SCOPED_TRACE(name_of(outputs));
    Sample sample = multiclass_sample({1100, 3, outputs, Weights::smooth});
    sample.truth = sample.truth.as(DType::float32);
    sample.predictions = sample.predictions.as(DType::float32);
    for (const std::size_t row : {700, 701, 1099}) {
      sample.predictions.values[(row + 1) * sample.predictions.columns - 1] = not_a_number;
    }
    expect_multiclass_error(sample, {}, {"y_pred", "NaN", "3", "row 700"});
    sample.truth.values[5] = sample.weights.values[6] = not_a_number;
    EXPECT_EQ(check_multiclass(sample, {.missing = Missing::drop}).dropped, 5);
  }
  expect_multiclass_error({{0, not_a_number}, {0, 1}}, {}, {"y_true", "row 1"});
  expect_multiclass_error({{0, 1}, {0, 1}, {1, -1}}, {}, {"weights", "row 1"});
}

TEST_P(MulticlassInput, ProbabilityMetricsNeedProbabilities) {
  EXPECT_NO_THROW(static_cast<void>(check_multiclass(two_rows()).at("log_loss")));
  for (const Column& scores :
       {matrix(2, {0.75, 0.25, 0.5, 0.51}), matrix(2, {0.75, 0.25, 1.5, -0.5})}) {
    const Sample sample = {{0, 1}, scores};
    EXPECT_THROW(static_cast<void>(check_multiclass(sample).at("log_loss")), std::out_of_range);
    expect_multiclass_error(sample, {.metrics = Names{"log_loss"}}, {"log_loss", "logits"});
  }
  expect_multiclass({{0, 1}, matrix(2, {0.5, 0.4995, 7, 7}), {1, 0}},
                    {{"log_loss", 0.6931471805599453}});
}

TEST_P(MulticlassInput, ALabelOutsideTheClassesIsAnError) {
  const Column scores = two_rows().predictions;
  expect_multiclass_error({{0, 7}, scores}, {}, {"y_true", "classes"});
  expect_multiclass_error({{0, -1}, scores}, {}, {"y_true", "classes"});
  expect_multiclass_error({{0, 0.5}, scores}, {}, {"y_true", "classes"});
  expect_multiclass_error({{4, 5}, {4, 6}}, {.classes = {4, 5}}, {"y_pred", "classes"});
}

TEST_P(MulticlassInput, BadOptionsAreErrors) {
  const Sample labels = {{0, 1}, {0, 1}};
  expect_multiclass_error(two_rows(), {.classes = {0, 1, 2}}, {"classes", "3", "2"});
  expect_multiclass_error(labels, {.classes = {0, 1, 1}}, {"classes"});
  expect_multiclass_error({{0, 1, 1}, two_rows().predictions}, {}, {"y_pred", "3", "2"});
  expect_multiclass_error(labels, {.metrics = Names{"roc_auc_macro"}}, {"roc_auc_macro", "scores"});
  expect_multiclass_error(labels, {.curves = {"roc"}}, {"scores"});
  expect_multiclass_error(labels, {.metrics = Names{"f1_marco"}}, {"f1_marco", "f1_macro"});
  expect_multiclass_error(two_rows(), {.metrics = Names{"top_k_accuracy@0"}}, {"top_k_accuracy"});
  expect_multiclass_error(two_rows(), {.ci = DeLong{}}, {"DeLong"});
}

}  // namespace
}  // namespace cumetrics::testing
