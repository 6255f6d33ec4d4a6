#include <sys/resource.h>
#include <algorithm>
#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BootstrapInterval);

using reference::defined_replicates;

constexpr std::array all_methods = {Method::percentile, Method::basic, Method::bca};

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/// Errors with a long right tail, where BCa and the percentile interval part ways.
Sample skewed_errors(std::size_t rows) {
  Random random(5);
  std::vector<Real> errors(rows);
  for (Real& error : errors) error = std::exp(1.2L * random.noise());
  return {errors, runs({{rows, 0}})};
}

TEST_P(BootstrapInterval, PercentileLimitsAndTheStandardError) {
  for (const double level : {0.95, 0.8}) {
    const Report report =
        binary(binary_sample({.rows = 100}),
               {.metrics = Names{"roc_auc", "f1", "log_loss"},
                .ci = Bootstrap{.replicates = 150, .level = level, .method = Method::percentile}});
    for (const Metric& metric : report.metrics) {
      SCOPED_TRACE(metric.name);
      const Interval& interval = interval_of(metric);
      const std::vector<Real> replicates = defined_replicates(interval.replicates);
      expect_limits(interval, reference::percentile_limits(replicates, level));
      expect_close(interval.standard_error, std::sqrt(reference::sample_variance(replicates)),
                   "the standard error");
      EXPECT_FALSE(interval.degenerate);
      EXPECT_EQ(interval.reason, "");
    }
  }
}

TEST_P(BootstrapInterval, BasicLimitsStayInTheRangeOfTheMetric) {
  const Sample sample = {runs({{11, 1}, {1, 0}, {1, 1}, {11, 0}}),
                         runs({{11, 0.9}, {1, 0.8}, {1, 0.4}, {11, 0.1}})};
  const Report report =
      binary(sample, {.metrics = Names{"roc_auc", "fpr"},
                      .ci = Bootstrap{.replicates = 200, .method = Method::basic}});
  for (const Metric& metric : report.metrics) {
    const Interval& interval = interval_of(metric);
    const auto [low, high] =
        reference::basic_limits(defined_replicates(interval.replicates), metric.value, 0.95);
    EXPECT_TRUE(low < 0 || high > 1) << metric.name;
    expect_limits(interval, {std::max<Real>(low, 0), std::min<Real>(high, 1)});
  }
}

TEST_P(BootstrapInterval, BcaFollowsTheJackknife) {
  const std::size_t rows = 60;
  const Sample sample = skewed_errors(rows);
  const RegressionOptions options = {.metrics = Names{"mae"},
                                     .ci = Bootstrap{.replicates = 1000, .method = Method::bca}};
  std::vector<Real> jackknife;
  for (std::size_t row = 0; row < rows; ++row) {
    Sample others = {sample.truth, sample.predictions,
                     runs({{row, 1}, {1, 0}, {rows - row - 1, 1}})};
    jackknife.push_back(reference_values(others, options).front().value);
  }
  const Metric metric = regression(sample, options).at("mae");
  const Interval& interval = interval_of(metric);
  const std::vector<Real> replicates = defined_replicates(interval.replicates);
  const auto expected = reference::bca_limits(replicates, metric.value, jackknife, 0.95);
  const auto unaccelerated = reference::bca_limits(replicates, metric.value, {}, 0.95);

  // The acceleration may be estimated another way, but most of its effect must be there.
  EXPECT_LT(std::abs(interval.low - expected.low), std::abs(unaccelerated.low - expected.low) / 3);
  EXPECT_LT(std::abs(interval.high - expected.high),
            std::abs(unaccelerated.high - expected.high) / 3);
}

TEST_P(BootstrapInterval, BcaTakesLinearMemory) {
  const BinaryOptions options = {.metrics = Names{"roc_auc"},
                                 .ci = Bootstrap{.replicates = 100, .method = Method::bca}};
  binary(binary_sample({.rows = 50}), options);
  const long before = peak_kilobytes();
  const Metric auc = binary(binary_sample({.rows = scaled(50'000, 1100)}), options).at("roc_auc");
  EXPECT_LT(interval_of(auc).low, auc.value);
  EXPECT_GT(interval_of(auc).high, auc.value);
  // A sanitizer's own memory would swamp the measurement.
  if (small_tests()) return;
  EXPECT_LT(peak_kilobytes() - before, 200'000);
}

TEST_P(BootstrapInterval, OneClassResamplesAreCountedAndLeftOut) {
  const Sample sample = {runs({{2, 1}, {28, 0}}), runs({{2, 0.9}, {28, 0.1}})};
  for (const Method method : all_methods) {
    const Metric auc = check_binary(sample, {.metrics = Names{"roc_auc"},
                                             .ci = Bootstrap{.replicates = 100, .method = method}})
                           .at("roc_auc");
    const Interval& interval = interval_of(auc);
    expect_limits(interval, {1, 1});
    EXPECT_TRUE(interval.degenerate);
    EXPECT_NE(interval.reason, "");
    EXPECT_GT(interval.undefined_replicates, 0);
  }
}

TEST_P(BootstrapInterval, TooFewReplicatesGiveNoLimits) {
  const Sample sample = regression_sample({.rows = 50});
  for (const auto& [level, fewest] : {std::pair(0.95, 39), std::pair(0.9, 19)}) {
    Bootstrap bootstrap = {.replicates = fewest, .level = level, .method = Method::percentile};
    const Metric enough = regression(sample, {.metrics = Names{"mse"}, .ci = bootstrap}).at("mse");
    EXPECT_LT(interval_of(enough).low, interval_of(enough).high);
    --bootstrap.replicates;
    expect_no_limits(
        interval_of(regression(sample, {.metrics = Names{"mse"}, .ci = bootstrap}).at("mse")));
  }
  const Report report = binary({{1, 0}, {0.9, 0.1}},
                               {.metrics = Names{"roc_auc"}, .ci = Bootstrap{.replicates = 45}});
  expect_no_limits(interval_of(report.at("roc_auc")));
}

TEST_P(BootstrapInterval, TheCatalogSaysWhichMetricsGetNone) {
  const Names without = {"youden", "ks", "best_f1", "min_dcf", "ece", "max_error"};
  const auto gets_none = [&](std::string_view name) {
    return std::ranges::count(without, name) > 0;
  };
  for (const MetricInfo& info : catalog())
    EXPECT_EQ(!info.no_interval.empty(), gets_none(info.name)) << info.name;

  const Bootstrap bootstrap = {.replicates = 100};
  for (const Report& report :
       {binary(binary_sample({.rows = 150}), {.metrics = binary_metrics(), .ci = bootstrap}),
        regression(regression_sample({150}), {.metrics = regression_metrics(), .ci = bootstrap})}) {
    for (const Metric& metric : report.metrics) {
      SCOPED_TRACE(metric.name);
      const Interval& interval = interval_of(metric);
      if (gets_none(reference::Request(metric.name).name)) {
        expect_no_limits(interval);
      } else {
        EXPECT_LE(interval.low, interval.high) << interval.reason;
      }
    }
  }
}

TEST_P(BootstrapInterval, LimitsEqualThoseOfAPlainCpuRun) {
  const Sample sample = binary_sample({scaled(3000, 300), Scores::heavy_ties, Weights::smooth});
  const Array truth(sample.truth, false);
  const Array scores(sample.predictions, false);
  const Array weights(sample.weights, false);
  BinaryOptions options = {.metrics = Names{"roc_auc", "average_precision", "mcc", "log_loss"},
                           .curves = {"roc", "pr"},
                           .ci = Bootstrap{.replicates = 100}};
  const Report report = binary(sample, options);
  Context cpu({.backend = Backend::cpu});
  options.weights = weights.view();
  expect_same(report, cumetrics::binary(cpu, truth.view(), scores.view(), options),
              Match::rounding);
}

TEST_P(BootstrapInterval, SimultaneousBandsAreWiderThanPointwiseOnes) {
  const Report report =
      binary(binary_sample({.rows = 200}),
             {.metrics = Names{}, .curves = {"roc", "pr"}, .ci = Bootstrap{.replicates = 200}});
  for (const auto& [name, height] : {std::pair("roc", "tpr"), std::pair("pr", "precision")}) {
    SCOPED_TRACE(name);
    const Curve& band = report.band(name);
    double pointwise = 0;
    double simultaneous = 0;
    for (std::size_t i = 0; i < band.at(height).size(); ++i) {
      const auto at = [&](const char* array) { return band.at(array)[i]; };
      ASSERT_TRUE(0 <= at("low") && at("low") <= at("high") && at("high") <= 1) << i;
      ASSERT_TRUE(0 <= at("simultaneous_low") && at("simultaneous_low") <= at(height)) << i;
      ASSERT_TRUE(at(height) <= at("simultaneous_high") && at("simultaneous_high") <= 1) << i;
      pointwise += at("high") - at("low");
      simultaneous += at("simultaneous_high") - at("simultaneous_low");
    }
    EXPECT_GT(pointwise, 0);
    EXPECT_GT(simultaneous, pointwise);
  }
}

TEST_P(BootstrapInterval, SettingsRecordThePlan) {
  const Sample sample = {
      {0, 1, 0, 1}, {0.1, 0.2, 0.3, 0.4}, {1, 1, 1, 0}, {{7, 7, -1, 9}, DType::int16}};
  const Settings settings = binary(sample, {.ci = Bootstrap{.replicates = 10, .seed = 3}}).settings;
  const auto& bootstrap = std::get<Bootstrap>(settings.ci);
  EXPECT_EQ(settings.clusters, 2);
  EXPECT_EQ(bootstrap.resampling, Resampling::multinomial);
  EXPECT_EQ(bootstrap.seed, 3U);
  EXPECT_FALSE(bootstrap.cluster.has_value());
}

}  // namespace
}  // namespace cumetrics::testing
