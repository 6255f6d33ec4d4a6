#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(MulticlassProperty);

Names few_label_metrics() { return {"accuracy", "mcc", "f1_macro", "precision_weighted"}; }

Names few_metrics() {
  return {"f1_macro", "top_k_accuracy@2", "log_loss",
          "ece",      "roc_auc_macro",    "average_precision_micro"};
}

TEST_P(MulticlassProperty, EveryMetricOfHardLabels) {
  for (const Weights weights :
       {Weights::none, Weights::some_zero, Weights::near_1e200, Weights::near_1e_minus_200}) {
    SCOPED_TRACE(name_of(weights));
    check_multiclass(multiclass_sample({300, 7, Outputs::labels, weights}),
                     {.metrics = multiclass_label_metrics()});
  }
}

TEST_P(MulticlassProperty, EveryMetricOfScores) {
  for (const Outputs outputs : {Outputs::probabilities, Outputs::eighths, Outputs::logits}) {
    for (const Weights weights : {Weights::none, Weights::smooth}) {
      SCOPED_TRACE(name_of(outputs) + ", " + name_of(weights));
      check_multiclass(multiclass_sample({scaled(600, 130), 4, outputs, weights}),
                       {.metrics = multiclass_metrics(),
                        .curves = {"roc", "pr", "det"},
                        .logits = outputs == Outputs::logits});
    }
  }
}

TEST_P(MulticlassProperty, FewRows) {
  for (const std::size_t rows : {1, 3}) {
    SCOPED_TRACE(rows);
    check_multiclass(multiclass_sample({rows, 3}),
                     {.metrics = joined({few_metrics(), {"roc_auc_ovo_macro", "cohen_kappa"}})});
  }
  Sample weightless = multiclass_sample({3, 3});
  weightless.weights = {0, 0, 0};
  check_multiclass(weightless, {.metrics = few_metrics()});
}

TEST_P(MulticlassProperty, RowsAcrossTilesAndChunks) {
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    SCOPED_TRACE(name_of(weights));
    check_multiclass(multiclass_sample({scaled(70'001, 4097), 3, Outputs::labels, weights}),
                     {.metrics = few_label_metrics()});
    const Outputs outputs = weights == Weights::none ? Outputs::probabilities : Outputs::eighths;
    check_multiclass(multiclass_sample({scaled(9001, 2049), 3, outputs, weights}),
                     {.metrics = few_metrics()});
  }
}

TEST_P(MulticlassProperty, ManyClassesOfHardLabels) {
  for (const Weights weights : {Weights::none, Weights::smooth}) {
    for (const std::size_t classes : {40, 330}) {
      SCOPED_TRACE(name_of(weights) + ", classes: " + std::to_string(classes));
      check_multiclass(multiclass_sample({1500, classes, Outputs::labels, weights}),
                       {.metrics = few_label_metrics()});
    }
  }
}

TEST_P(MulticlassProperty, TheMatrixIsHeldOnRequest) {
  const Sample sample = multiclass_sample({100, 1001, Outputs::labels});
  MulticlassOptions options = {.metrics = Names{"f1_macro"}, .classes = sequence(1001).values};
  check_multiclass(sample, options);
  options.confusion_matrix = true;
  EXPECT_EQ(multiclass(sample, options).confusion_matrix.size(), 1001U * 1001U);
  check_multiclass(sample, {.metrics = few_label_metrics(), .confusion_matrix = false});
}

TEST_P(MulticlassProperty, ManyColumnsInBothMemoryOrders) {
  for (const Layout layout : {Layout::contiguous, Layout::column_major}) {
    for (const std::size_t classes : {std::size_t{2}, std::size_t{17}, scaled(300, 70)}) {
      SCOPED_TRACE(::testing::Message() << static_cast<int>(layout) << ", classes: " << classes);
      const Weights weights = classes == 17 ? Weights::some_zero : Weights::none;
      Sample sample = multiclass_sample({scaled(70, 35), classes, Outputs::probabilities, weights});
      sample.predictions.layout = layout;
      check_multiclass(sample, {.metrics = few_metrics()});
    }
  }
}

TEST_P(MulticlassProperty, EveryLayout) {
  for (const Layout layout : strided_layouts) {
    SCOPED_TRACE(static_cast<int>(layout));
    for (const Outputs outputs : {Outputs::probabilities, Outputs::labels}) {
      Sample sample = multiclass_sample({scaled(1100, 130), 3, outputs, Weights::smooth});
      sample.truth.layout = sample.predictions.layout = sample.weights.layout = layout;
      check_multiclass(
          sample, {.metrics = outputs == Outputs::labels ? few_label_metrics() : few_metrics()});
    }
  }
}

TEST_P(MulticlassProperty, DtypesOfScores) {
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float64}) {
    SCOPED_TRACE(name_of(dtype));
    check_multiclass(multiclass_sample({.rows = 130, .dtype = dtype}), {.metrics = few_metrics()});
  }
  for (const DType dtype : {DType::int8, DType::uint32, DType::int64}) {
    SCOPED_TRACE(name_of(dtype));
    check_multiclass(multiclass_sample({.rows = 130, .outputs = Outputs::logits, .dtype = dtype}),
                     {.metrics = Names{"accuracy", "top_k_accuracy@2", "hinge_loss", "eer",
                                       "roc_auc_ovo_macro"}});
  }
}

TEST_P(MulticlassProperty, AMetricAloneEqualsItInCompany) {
  const Sample sample = multiclass_sample({130, 3, Outputs::eighths});
  for (const char* name : {"cohen_kappa", "roc_auc_ovr_weighted", "roc_auc_micro",
                           "roc_auc_ovo_weighted", "brier", "hamming_loss"}) {
    check_multiclass(sample, {.metrics = Names{name}});
  }
  check_multiclass(sample, {.metrics = Names{}, .curves = {"pr"}});
}

TEST_P(MulticlassProperty, TheSameBitsTwiceAndOnAnyNumberOfThreads) {
  const Sample sample =
      multiclass_sample({scaled(9000, 600), 3, Outputs::probabilities, Weights::smooth});
  const MulticlassOptions options = {.metrics = few_metrics()};
  const Report first = multiclass(sample, options);
  expect_same(multiclass(sample, options), first, Match::bits);
  if (GetParam().backend != Backend::cpu) return;
  reset_context(3);
  expect_same(multiclass(sample, options), first, Match::bits);
}

}  // namespace
}  // namespace cumetrics::testing
