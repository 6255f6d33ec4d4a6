#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryReport);

TEST_P(BinaryReport, MetricsComeInTheOrderAskedWithoutRepeats) {
  const Report report = binary({{0, 1}, {0.25, 0.75}}, {.metrics = Names{"eer", "f1", "eer"}});
  EXPECT_EQ(report.task, "binary");
  ASSERT_EQ(report.metrics.size(), 2U);
  EXPECT_EQ(report.metrics[0].name, "eer");
  EXPECT_EQ(report.metrics[1].name, "f1");
  EXPECT_FALSE(report.metrics[0].interval.has_value());
  EXPECT_THROW(static_cast<void>(report.at("roc_auc")), std::out_of_range);
  EXPECT_THROW(static_cast<void>(report.curve("roc")), std::out_of_range);
}

TEST_P(BinaryReport, SettingsHaveTheirDefaultsResolved) {
  const Settings plain = binary({{0, 1}, {0.25, 0.75}}).settings;
  EXPECT_EQ(plain.positive, 1);
  EXPECT_EQ(plain.threshold, 0.5);
  EXPECT_FALSE(plain.weighted || plain.logits || plain.ignore.has_value());

  const Settings given =
      binary({{3, 4}, {-1, 1}, {1, 2}},
             {.positive = 4, .ignore = 9, .logits = true, .missing = Missing::drop})
          .settings;
  EXPECT_EQ(given.positive, 4);
  EXPECT_EQ(given.ignore, 9);
  EXPECT_EQ(given.threshold, 0);
  EXPECT_EQ(given.missing, Missing::drop);
  EXPECT_TRUE(given.weighted && given.logits);
}

TEST_P(BinaryReport, OutlivesLaterCallsAndTheContext) {
  const Sample sample = binary_sample({.rows = 600});
  const BinaryOptions options = {.curves = {"roc", "pr"}};
  const Report report = binary(sample, options);
  check_binary(binary_sample({.rows = 1500, .seed = 1}), options);
  context().release_memory();
  check_binary(binary_sample({.rows = 600, .seed = 2}), options);
  reset_context(1);
  expect_reference(report, sample, options);
}

TEST_P(BinaryReport, AReusedBufferIsReadAfresh) {
  const std::vector<int> labels = {1, 0};
  std::vector<double> scores = {0.9, 0.1};
  EXPECT_EQ(cumetrics::binary(context(), labels, scores).at("roc_auc").value, 1);
  std::ranges::reverse(scores);
  EXPECT_EQ(cumetrics::binary(context(), labels, scores).at("roc_auc").value, 0);
}

TEST_P(BinaryReport, TheAutomaticBackendComputesArraysWhereTheyAre) {
  const Array labels = place({0, 1});
  const Array scores = place({0.25, 0.75});
  Context automatic;
  Context moved = std::move(automatic);
  const Report report = cumetrics::binary(moved, labels.view(), scores.view());
  EXPECT_EQ(report.backend, GetParam().device_inputs ? Backend::cuda : Backend::cpu);
  EXPECT_EQ(report.at("roc_auc").value, 1);
}

TEST(BinaryBackend, CudaWithoutAGpuIsAnErrorThatSaysWhy) {
  const SystemInfo system = system_info();
  EXPECT_NE(system.gpu.empty(), system.gpu_problem.empty());
  if (!system.gpu.empty()) return;
  try {
    const Context context({.backend = Backend::cuda});
    ADD_FAILURE() << "no BackendError";
  } catch (const BackendError& error) {
    EXPECT_NE(std::string(error.what()).find(system.gpu_problem), std::string::npos)
        << error.what();
  }
}

/// The catalog's example of each metric of a task.
Names examples(std::string_view task) {
  Names names;
  for (const MetricInfo& info : catalog()) {
    if (info.task == task) names.emplace_back(info.example.empty() ? info.name : info.example);
  }
  EXPECT_FALSE(names.empty()) << task;
  return names;
}

TEST_P(BinaryReport, EveryExampleOfTheCatalogEqualsTheReference) {
  Sample grouped = binary_sample({.rows = 200});
  grouped.group = random_clusters(200);
  check_binary(grouped, {.metrics = examples("binary")});
  check_multiclass(multiclass_sample({200, 6}), {.metrics = examples("multiclass")});
  check_multilabel(multilabel_sample({200, 3}), {.metrics = examples("multilabel")});
  check_regression(regression_sample({.rows = 200, .outputs = 3}),
                   {.metrics = examples("regression")});
}

TEST(BinaryCatalog, EveryMetricHasADefinition) {
  for (const MetricInfo& info : catalog()) EXPECT_FALSE(info.definition.empty()) << info.name;
}

}  // namespace
}  // namespace cumetrics::testing
