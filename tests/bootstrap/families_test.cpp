#include "reference/bootstrap.hpp"
#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BootstrapFamilies);

/// One case of each test below.
struct Plan {
  Resampling resampling;
  Weights weights;

  [[nodiscard]] Bootstrap bootstrap() const {
    return {.replicates = static_cast<std::int64_t>(scaled(9, 5)),
            .method = Method::percentile,
            .resampling = resampling,
            .seed = 5};
  }
};

constexpr std::array<Plan, 2> plans = {
    {{Resampling::multinomial, Weights::none}, {Resampling::poisson, Weights::some_zero}}};

TEST_P(BootstrapFamilies, HardLabels) {
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    // Some classes are so rare that replicates lack them, or their predictions.
    Sample sample = multiclass_sample({40, 9, Outputs::labels, plan.weights});
    check_multiclass(sample,
                     {.metrics = multiclass_label_metrics(), .ignore = 1, .ci = plan.bootstrap()});
    sample = multiclass_sample({scaled(2500, 1100), 40, Outputs::labels, plan.weights});
    sample.cluster = random_clusters(sample.truth.rows());
    check_multiclass(sample, {.metrics = Names{"f1_macro", "mcc"}, .ci = plan.bootstrap()});
  }
}

TEST_P(BootstrapFamilies, StratifiedDrawsStayWithinEachClass) {
  // The classes alternate along the rows, and their strata end inside tiles and calls of Philox.
  constexpr std::size_t size = 333;
  std::vector<int> truth;
  std::vector<int> predicted;
  for (std::size_t row = 0; row < 3 * size; ++row) {
    truth.push_back(std::array{10, 20, 70}[row % 3]);
    predicted.push_back(row % 7 < 4 ? truth.back() : 5);
  }
  const Report report = cumetrics::multiclass(
      context(), truth, predicted,
      {.metrics = {"tp"}, .ci = Bootstrap{.replicates = 9, .stratified = true, .seed = 4}});
  for (std::uint32_t replicate = 0; replicate < 9; ++replicate) {
    const auto draws = reference::multinomial_draws(4, replicate, 3 * size, {size, 2 * size});
    for (std::size_t stratum = 0; stratum < 3; ++stratum) {
      double found = 0;
      for (std::size_t row = stratum; row < 3 * size; row += 3) {
        if (truth[row] == predicted[row]) found += draws[stratum * size + row / 3];
      }
      const Metric& tp = report.at("tp[" + std::to_string(truth[stratum]) + "]");
      EXPECT_EQ(tp.interval->replicates[replicate], found);
    }
  }
}

TEST_P(BootstrapFamilies, ClassScores) {
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    const bool logits = plan.weights == Weights::none;
    check_multiclass(
        multiclass_sample({60, 3, logits ? Outputs::logits : Outputs::eighths, plan.weights}),
        {.metrics = multiclass_metrics(), .logits = logits, .ci = plan.bootstrap()});
    check_multiclass(
        multiclass_sample({10, 4, Outputs::probabilities, plan.weights}),
        {.metrics = Names{"roc_auc_macro", "roc_auc_ovo_weighted"}, .ci = plan.bootstrap()});
  }
}

TEST_P(BootstrapFamilies, Labels) {
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    check_multilabel(multilabel_sample({60, 3, Outputs::eighths, plan.weights}),
                     {.metrics = multilabel_metrics(), .ci = plan.bootstrap()});
  }
}

TEST_P(BootstrapFamilies, SkillDevianceAndGain) {
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    check_binary(binary_sample({130, Scores::smooth, plan.weights}),
                 {.metrics = skill_metrics(), .ci = plan.bootstrap()});
    check_regression(
        regression_sample({.rows = 60, .weights = plan.weights, .outputs = 3}),
        {.metrics = joined({deviance_metrics(), gain_metrics()}), .ci = plan.bootstrap()});
  }
}

TEST_P(BootstrapFamilies, AnOutputUndefinedInAReplicateIsLeftOutOfIt) {
  // The second output is constant without the last row.
  check_regression({matrix(2, {1, 5, 2, 5, 4, 5, 8, 6}), matrix(2, {2, 5, 2, 4, 3, 6, 7, 6})},
                   {.metrics = Names{"r2", "d2_absolute_error"},
                    .ci = Bootstrap{.replicates = 20, .method = Method::percentile}});
}

TEST_P(BootstrapFamilies, GroupsAreTheDefaultClusters) {
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    const BinaryOptions options = {.metrics = joined({group_metrics(), {"roc_auc"}}),
                                   .ci = plan.bootstrap()};
    Sample sample = binary_sample({300, Scores::heavy_ties, plan.weights});
    sample.group = random_clusters(300);
    EXPECT_GT(check_binary(sample, options).settings.clusters, 0);
    // Clusters that cut across the groups change each group's own AUC.
    sample.cluster = random_clusters(300, 1);
    check_binary(sample, options);
  }
}

TEST_P(BootstrapFamilies, SlicesShareTheOverallResample) {
  const Column by = uneven_keys(130, {{5, -2, 0x1p40L}, DType::int64});
  const auto sliced = [&](Sample sample) {
    sample.by = by;
    sample.by.values[77] = 9;
    return sample;
  };
  for (const Plan& plan : plans) {
    SCOPED_TRACE(name_of(plan.weights));
    const Bootstrap ci = plan.bootstrap();
    Sample sample = sliced(binary_sample({130, Scores::heavy_ties, plan.weights}));
    check_binary(sample, {.metrics = Names{"roc_auc", "eer", "f1", "ece"}, .ci = ci});
    sample.group = random_clusters(130);
    check_binary(sample, {.metrics = group_metrics(), .ci = ci});
    check_multiclass(sliced(multiclass_sample({130, 3, Outputs::probabilities, plan.weights})),
                     {.metrics = Names{"f1_macro", "log_loss", "roc_auc_macro"}, .ci = ci});
    check_multilabel(
        sliced(multilabel_sample({130, 2, Outputs::probabilities, plan.weights})),
        {.metrics = Names{"f1_micro", "hamming_loss", "average_precision_macro"}, .ci = ci});
    check_regression(sliced(regression_sample({130, plan.weights})),
                     {.metrics = Names{"rmse", "r2", "median_ae"}, .ci = ci});
  }
}

TEST_P(BootstrapFamilies, TheDefaultIntervalSurroundsAnAverage) {
  const Report report = multiclass(
      multiclass_sample({130, 3}),
      {.metrics = Names{"f1_macro", "roc_auc_macro"}, .ci = Bootstrap{.replicates = 60}});
  for (const Metric& metric : report.metrics) {
    EXPECT_LT(interval_of(metric).low, metric.value) << metric.name;
    EXPECT_GT(interval_of(metric).high, metric.value) << metric.name;
  }
}

TEST_P(BootstrapFamilies, ModelsOfManyClassesShareTheirResamples) {
  const Names metrics = {"f1_macro", "roc_auc"};
  Bootstrap ci = plans[0].bootstrap();
  ci.replicates = 39;
  const Sample classes = multiclass_sample({60, 3});
  const Sample labels = multilabel_sample({60, 3});
  const Sample other_classes = with_predictions(classes, blurred(classes.predictions, 1));
  const Sample other_labels = with_predictions(labels, blurred(labels.predictions, 1));
  const std::array comparisons = {
      compare_multiclass(classes, {other_classes.predictions}, {.metrics = metrics, .ci = ci}),
      compare_multilabel(labels, {other_labels.predictions}, {.metrics = metrics, .ci = ci})};
  expect_reference(comparisons[0].at("b"), other_classes,
                   MulticlassOptions{.metrics = metrics, .ci = ci});
  expect_reference(comparisons[1].at("b"), other_labels,
                   MultilabelOptions{.metrics = metrics, .ci = ci});
  for (const Comparison& comparison : comparisons) {
    EXPECT_EQ(comparison.differences.size(), 4U);
    for (const Difference& difference : comparison.differences)
      expect_paired(comparison, difference);
  }
}

}  // namespace
}  // namespace cumetrics::testing
