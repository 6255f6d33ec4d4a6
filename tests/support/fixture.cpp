#include "support/fixture.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <utility>

#include "host/core/engine.hpp"

namespace cumetrics::testing {
namespace {

bool gpu_required() {
  const char* setting = std::getenv("CUMETRICS_REQUIRE_GPU");
  return setting != nullptr && std::string_view(setting) == "1";
}

/// A sample in memory, and options that point at its optional arrays.
template <class Options>
struct Call {
  Call(const Sample& sample, Options given, bool on_device)
      : truth(sample.truth, on_device),
        predictions(sample.predictions, on_device),
        weights(sample.weights, on_device),
        cluster(sample.cluster, on_device),
        group(sample.group, on_device),
        by(sample.by, on_device),
        options(std::move(given)) {
    if (!sample.weights.values.empty()) options.weights = weights.view();
    if (!sample.by.values.empty()) options.by = by.view();
    if constexpr (requires { options.group; }) {
      if (!sample.group.values.empty()) options.group = group.view();
    }
    auto* bootstrap = std::get_if<Bootstrap>(&options.ci);
    if (bootstrap && !sample.cluster.values.empty()) bootstrap->cluster = cluster.view();
  }

  Comparison compare_with(Context& context, const std::vector<Column>& others) const {
    std::vector<Array> arrays;
    std::vector<Model> models = {{"a", predictions.view()}};
    for (const Column& column : others) {
      arrays.emplace_back(column, truth.view().device != host);
      models.push_back({{static_cast<char>('a' + models.size())}, arrays.back().view()});
    }
    return compare(context, truth.view(), models, options);
  }

  Array truth;
  Array predictions;
  Array weights;
  Array cluster;
  Array group;
  Array by;
  Options options;
};

Names names_of(const std::vector<Known>& known) {
  Names names(known.size());
  std::ranges::transform(known, names.begin(), &Known::metric);
  return names;
}

void expect_known(const Report& report, const std::vector<reference::Value>& reference,
                  const std::vector<Known>& known) {
  for (std::size_t i = 0; i < known.size(); ++i) {
    const auto& [name, value, threshold] = known[i];
    expect_close(report.at(name).value, value, name);
    expect_close(reference[i].value, value, "the reference's " + name);
    if (!threshold) continue;
    // Thresholds are compared as float32, so that a test may write 0.8 whatever the dtype.
    EXPECT_EQ(static_cast<float>(reference[i].threshold.value_or(not_a_number)),
              static_cast<float>(*threshold))
        << "the reference's threshold for " << name;
  }
}

}  // namespace

std::vector<Variant> variants() {
  std::vector<Variant> all;
#ifndef CUMETRICS_EMULATED
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    std::string name = std::string("cpu_") + hwy::TargetName(target);
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
    all.push_back({.name = name, .target = target});
  }
  all.push_back({.name = "cpu_one_thread", .threads = 1});
  all.push_back({.name = "cpu_one_thread_shrunken", .threads = 1, .shrunken = true});
#endif
  all.push_back({.name = "cpu_four_threads_shrunken", .threads = 4, .shrunken = true});
  for (const bool device_inputs : {false, true}) {
    for (const bool shrunken : {false, true}) {
      const std::string name = device_inputs ? "cuda_device" : "cuda_host";
      all.push_back({.name = shrunken ? name + "_shrunken" : name,
                     .backend = Backend::cuda,
                     .shrunken = shrunken,
                     .device_inputs = device_inputs});
    }
  }
  return all;
}

void BackendTest::SetUp() {
  if (GetParam().backend == Backend::cuda) {
    static const SystemInfo system = system_info();
    if (system.gpu.empty()) {
      ASSERT_FALSE(gpu_required()) << "CUMETRICS_REQUIRE_GPU is set, but: " << system.gpu_problem;
      GTEST_SKIP() << "Skipped for want of a GPU: " << system.gpu_problem;
    }
  }
  hwy::SetSupportedTargetsForTest(GetParam().target);
  reset_context(GetParam().threads);
}

void BackendTest::TearDown() { hwy::SetSupportedTargetsForTest(0); }

void BackendTest::reset_context(int threads, std::function<void(double)> progress) {
  context_ = std::make_unique<Context>(ContextOptions{
      .backend = GetParam().backend, .threads = threads, .progress = std::move(progress)});
  if (GetParam().shrunken) context_->engine().tuning = shrunken_tuning;
}

Array BackendTest::place(const Column& column) const { return {column, GetParam().device_inputs}; }

Report BackendTest::binary(const Sample& sample, const BinaryOptions& options) {
  const Call call(sample, options, GetParam().device_inputs);
  return cumetrics::binary(context(), call.truth.view(), call.predictions.view(), call.options);
}

Report BackendTest::multiclass(const Sample& sample, const MulticlassOptions& options) {
  const Call call(sample, options, GetParam().device_inputs);
  return cumetrics::multiclass(context(), call.truth.view(), call.predictions.view(), call.options);
}

Report BackendTest::multilabel(const Sample& sample, const MultilabelOptions& options) {
  const Call call(sample, options, GetParam().device_inputs);
  return cumetrics::multilabel(context(), call.truth.view(), call.predictions.view(), call.options);
}

Report BackendTest::regression(const Sample& sample, const RegressionOptions& options) {
  const Call call(sample, options, GetParam().device_inputs);
  return cumetrics::regression(context(), call.truth.view(), call.predictions.view(), call.options);
}

Comparison BackendTest::compare_binary(const Sample& sample, const std::vector<Column>& others,
                                       const BinaryOptions& options) {
  return Call(sample, options, GetParam().device_inputs).compare_with(context(), others);
}

Comparison BackendTest::compare_multiclass(const Sample& sample, const std::vector<Column>& others,
                                           const MulticlassOptions& options) {
  return Call(sample, options, GetParam().device_inputs).compare_with(context(), others);
}

Comparison BackendTest::compare_multilabel(const Sample& sample, const std::vector<Column>& others,
                                           const MultilabelOptions& options) {
  return Call(sample, options, GetParam().device_inputs).compare_with(context(), others);
}

Comparison BackendTest::compare_regression(const Sample& sample, const std::vector<Column>& others,
                                           const RegressionOptions& options) {
  return Call(sample, options, GetParam().device_inputs).compare_with(context(), others);
}

Report BackendTest::check_binary(const Sample& sample, const BinaryOptions& options) {
  Report report = binary(sample, options);
  EXPECT_EQ(report.backend, GetParam().backend);
  expect_reference(report, sample, options);
  return report;
}

Report BackendTest::check_multiclass(const Sample& sample, const MulticlassOptions& options) {
  Report report = multiclass(sample, options);
  EXPECT_EQ(report.backend, GetParam().backend);
  expect_reference(report, sample, options);
  return report;
}

Report BackendTest::check_multilabel(const Sample& sample, const MultilabelOptions& options) {
  Report report = multilabel(sample, options);
  EXPECT_EQ(report.backend, GetParam().backend);
  expect_reference(report, sample, options);
  return report;
}

Report BackendTest::check_regression(const Sample& sample, const RegressionOptions& options) {
  Report report = regression(sample, options);
  EXPECT_EQ(report.backend, GetParam().backend);
  expect_reference(report, sample, options);
  return report;
}

Report BackendTest::expect_binary(const Sample& sample, const std::vector<Known>& known,
                                  BinaryOptions options) {
  options.metrics = names_of(known);
  Report report = check_binary(sample, options);
  expect_known(report, reference_values(sample, options), known);
  return report;
}

Report BackendTest::expect_multiclass(const Sample& sample, const std::vector<Known>& known,
                                      MulticlassOptions options) {
  options.metrics = requests_for(names_of(known));
  Report report = check_multiclass(sample, options);
  options.metrics = names_of(known);
  expect_known(report, reference_values(sample, options), known);
  return report;
}

Report BackendTest::expect_multilabel(const Sample& sample, const std::vector<Known>& known,
                                      MultilabelOptions options) {
  options.metrics = requests_for(names_of(known));
  Report report = check_multilabel(sample, options);
  options.metrics = names_of(known);
  expect_known(report, reference_values(sample, options), known);
  return report;
}

Report BackendTest::expect_regression(const Sample& sample, const std::vector<Known>& known,
                                      RegressionOptions options) {
  options.metrics = names_of(known);
  Report report = check_regression(sample, options);
  expect_known(report, reference_values(sample, options), known);
  return report;
}

void BackendTest::expect_binary_error(const Sample& sample, const BinaryOptions& options,
                                      const Names& phrases) {
  expect_input_error([&] { binary(sample, options); }, phrases);
  expect_binary({{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}}, {{"roc_auc", 0.625}, {"tp", 1}});
}

void BackendTest::expect_multiclass_error(const Sample& sample, const MulticlassOptions& options,
                                          const Names& phrases) {
  expect_input_error([&] { multiclass(sample, options); }, phrases);
  expect_multiclass({{0, 1, 2, 2}, {0, 1, 2, 0}}, {{"accuracy", 0.75}});
}

void BackendTest::expect_multilabel_error(const Sample& sample, const MultilabelOptions& options,
                                          const Names& phrases) {
  expect_input_error([&] { multilabel(sample, options); }, phrases);
  expect_multilabel({matrix(2, {0, 1, 1, 1}), matrix(2, {0, 1, 1, 0})}, {{"hamming_loss", 0.25}});
}

void BackendTest::expect_regression_error(const Sample& sample, const RegressionOptions& options,
                                          const Names& phrases) {
  expect_input_error([&] { regression(sample, options); }, phrases);
  expect_regression({{1, 2}, {2, 5}}, {{"mse", 5}});
}

}  // namespace cumetrics::testing
