#include "support/streams.hpp"

#include <algorithm>
#include <numeric>

#include "host/core/engine.hpp"

namespace cumetrics::testing {
namespace {

/// With NaN in some predictions and, for one label a row, the label `ignored` in some rows.
Sample with_gaps(Sample sample, std::optional<Real> ignored) {
  for (std::size_t row = 3; row < sample.truth.rows(); row += 17) {
    sample.predictions.values[row * sample.predictions.columns] = not_a_number;
    if (ignored) sample.truth.values[row - 1] = *ignored;
  }
  return sample;
}

Sample with_labels(Sample sample, const Column& labels, bool predicted_too = false) {
  sample.truth = relabelled(sample.truth, labels);
  if (predicted_too) sample.predictions = relabelled(sample.predictions, labels);
  return sample;
}

Sample with_keys(Sample sample, Column Sample::*field, const Column& keys) {
  sample.*field = keys;
  return sample;
}

Bootstrap resampled(Resampling resampling, bool stratified = false) {
  return {.replicates = 8,
          .method = Method::percentile,
          .resampling = resampling,
          .stratified = stratified,
          .seed = 7};
}

void expect_same_cells(const Confusion& actual, const Confusion& expected) {
  for (const auto cell : {&Confusion::tp, &Confusion::fp, &Confusion::tn, &Confusion::fn}) {
    expect_close(actual.*cell, expected.*cell, "a confusion count");
  }
}

}  // namespace

std::vector<Stream> folded_streams(std::size_t rows) {
  const Names sums = joined({threshold_metrics(), probability_metrics()});
  const Names errors = {"mse", "mae", "r2", "max_error", "msle", "pearson", "poisson_deviance"};
  const Column odd_labels = Column{7, -2, 40, 3}.as(DType::int16);
  return {
      {"binary sums", binary_sample({rows}), BinaryOptions{.metrics = sums}},
      {"weighted binary sums with gaps",
       with_gaps(with_labels(binary_sample({rows, Scores::signed_logits, Weights::some_zero}),
                             odd_labels),
                 40),
       BinaryOptions{.metrics = sums,
                     .positive = -2,
                     .ignore = 40,
                     .logits = true,
                     .missing = Missing::drop}},
      {"float16 defaults", binary_sample({.rows = rows, .dtype = DType::float16}), BinaryOptions{}},
      {"bfloat16 curves", binary_sample({rows, Scores::infinities, Weights::none, DType::bfloat16}),
       BinaryOptions{.metrics = ranking_metrics(), .curves = {"roc", "pr", "counts"}}},
      {"multiclass sums", multiclass_sample({rows}),
       MulticlassOptions{.metrics = {"accuracy", "f1_macro", "top_k_accuracy@2", "log_loss"}}},
      {"named hard labels",
       with_labels(multiclass_sample({rows, 4, Outputs::labels, Weights::tenths}), odd_labels,
                   true),
       MulticlassOptions{.classes = {40, 3, 7, -2}, .ignore = 3}},
      {"multilabel sums", multilabel_sample({rows, 3}),
       MultilabelOptions{.metrics = {"f1_micro", "precision", "subset_accuracy", "brier_macro"}}},
      {"regression sums with gaps",
       with_gaps(regression_sample({.rows = rows, .weights = Weights::smooth, .outputs = 2}), {}),
       RegressionOptions{.metrics = errors, .missing = Missing::drop}},
  };
}

std::vector<Stream> kept_streams(std::size_t rows) {
  const BinaryOptions ranking{.metrics = ranking_metrics(), .curves = {"counts"}};
  const Column slices = uneven_keys(rows, sequence(3, -1));
  return {
      {"float32 defaults", binary_sample({rows}), BinaryOptions{}},
      {"weighted ties", binary_sample({rows, Scores::heavy_ties, Weights::some_zero}), ranking},
      {"equal scores", binary_sample({rows, Scores::all_equal}), ranking},
      {"wide integers", binary_sample({rows, Scores::wide_integers}),
       BinaryOptions{.metrics = ranking_metrics()}},
      {"weighted float16", binary_sample({rows, Scores::smooth, Weights::tenths, DType::float16}),
       ranking},
      {"binary slices", with_keys(binary_sample({rows, Scores::long_ties}), &Sample::by, slices),
       BinaryOptions{.metrics = {"roc_auc", "f1"}}},
      {"groups", with_keys(binary_sample({rows}), &Sample::group, random_clusters(rows)),
       BinaryOptions{.metrics = group_metrics()}},
      {"found classes", multiclass_sample({rows, 9, Outputs::labels}), MulticlassOptions{}},
      {"multiclass ranking", with_gaps(multiclass_sample({rows, 3, Outputs::eighths}), -1),
       MulticlassOptions{.metrics = {"roc_auc_ovr_macro", "roc_auc_ovo_macro", "accuracy"},
                         .ignore = -1,
                         .missing = Missing::drop}},
      {"multilabel ranking", multilabel_sample({rows, 2}),
       MultilabelOptions{.metrics = {"average_precision_micro", "roc_auc", "coverage_error"}}},
      {"medians", regression_sample({rows}),
       RegressionOptions{.metrics = {"median_ae", "rmse", "d2_tweedie@1"}}},
      {"regression defaults", regression_sample({.rows = rows, .outputs = 10}),
       RegressionOptions{}},
  };
}

std::vector<Stream> interval_streams(std::size_t rows) {
  using enum Resampling;
  const Names metrics = {"roc_auc", "average_precision", "eer", "f1"};
  const Sample ties = binary_sample({rows, Scores::heavy_ties});
  const Sample weighted = binary_sample({rows, Scores::smooth, Weights::some_zero});
  const Column ids = random_clusters(rows);
  return {
      {"Poisson", weighted, BinaryOptions{.metrics = metrics, .ci = resampled(poisson)}},
      {"stratified", ties, BinaryOptions{.metrics = metrics, .ci = resampled(multinomial, true)}},
      {"Poisson clusters", with_keys(ties, &Sample::cluster, ids),
       BinaryOptions{.metrics = metrics, .ci = resampled(poisson)}},
      {"multinomial groups", with_keys(ties, &Sample::group, ids),
       BinaryOptions{.metrics = {"group_auc", "roc_auc"}, .ci = resampled(multinomial)}},
      {"DeLong slices", with_keys(ties, &Sample::by, uneven_keys(rows, sequence(2))),
       BinaryOptions{.ci = DeLong{}}},
      {"multinomial classes", multiclass_sample({rows, 3}),
       MulticlassOptions{.metrics = {"f1_macro", "roc_auc_ovr_macro"},
                         .ci = resampled(multinomial)}},
      {"Poisson labels", multilabel_sample({rows, 2}),
       MultilabelOptions{.metrics = {"f1_micro", "hamming_loss"}, .ci = resampled(poisson)}},
      {"Poisson regression", regression_sample({rows}),
       RegressionOptions{.metrics = {"mse", "median_ae"}, .ci = resampled(poisson)}},
  };
}

std::vector<Stream> all_streams(std::size_t rows) {
  std::vector<Stream> all = folded_streams(rows);
  for (const auto& more : {kept_streams(rows), interval_streams(rows)}) {
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

Sample rows_of(const Sample& sample, std::size_t begin, std::size_t end) {
  std::vector<std::size_t> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return take(sample, rows);
}

std::vector<Sample> split(const Sample& sample, std::size_t parts, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::size_t> cuts = {sample.truth.rows(), 0};
  while (cuts.size() <= parts) {
    const bool repeats = cuts.size() == 3;
    const auto fresh = static_cast<std::size_t>(random.below(cuts[0] + 1));
    cuts.push_back(repeats ? cuts[seed % 3] : fresh);
  }
  std::ranges::sort(cuts);
  std::vector<Sample> pieces;
  pieces.reserve(parts);
  for (std::size_t i = 0; i < parts; ++i) pieces.push_back(rows_of(sample, cuts[i], cuts[i + 1]));
  return pieces;
}

Batch::Batch(const Sample& sample, unsigned on_device) {
  const auto add = [&](const Column& column) {
    const Array& array = arrays_.emplace_back(column, (on_device >> arrays_.size() & 1) != 0);
    return column.values.empty() ? std::nullopt : std::optional(array.view());
  };
  add(sample.truth);
  add(sample.predictions);
  extras_ = {add(sample.weights), add(sample.by), add(sample.group), add(sample.cluster)};
}

void Batch::add_to(Accumulator& accumulator) const {
  accumulator.update(arrays_[0].view(), arrays_[1].view(), extras_);
}

Report Batch::evaluate(Context& context, TaskOptions options) const {
  return std::visit(
      [&](auto& own) {
        own.weights = extras_.weights;
        own.by = extras_.by;
        if constexpr (requires { own.group; }) own.group = extras_.group;
        if (auto* bootstrap = std::get_if<Bootstrap>(&own.ci)) bootstrap->cluster = extras_.cluster;
        return compare(context, arrays_[0].view(), {{"", arrays_[1].view()}}, own).reports[0];
      },
      options);
}

Report one_call(const Sample& sample, const TaskOptions& options) {
  Context context({.backend = Backend::cpu, .threads = 1});
  return Batch(sample, Batch::all_on_host).evaluate(context, options);
}

void expect_same_report(const Report& actual, const Report& expected) {
  expect_same(actual, expected, Match::rounding);
  const auto facts = [](const Report& report) {
    const Settings& settings = report.settings;
    return std::tuple(report.task, report.rows, report.dropped, report.ignored, report.classes,
                      settings.weighted, settings.positive, settings.ignore, settings.threshold,
                      settings.clusters, report.confusion.has_value(), report.sketches.size(),
                      report.class_confusion.size(), report.confusion_matrix.size());
  };
  ASSERT_EQ(facts(actual), facts(expected));
  for (const Metric& metric : expected.metrics) {
    EXPECT_EQ(actual.at(metric.name).reason, metric.reason) << metric.name;
  }
  if (expected.confusion) expect_same_cells(*actual.confusion, *expected.confusion);
  for (std::size_t i = 0; i < expected.class_confusion.size(); ++i) {
    expect_same_cells(actual.class_confusion[i], expected.class_confusion[i]);
  }
  EXPECT_TRUE(std::ranges::equal(actual.confusion_matrix, expected.confusion_matrix, close));
}

void shrink(Engine& engine) {
  engine.tuning = shrunken_tuning;
  engine.tuning.table_rows = 16;
  engine.tuning.fold_bytes = 32;
}

ContextOptions StreamTest::context_options() const {
  // ThreadSanitizer, which runs the CUDA variants, cannot follow oneTBB's threads.
  const Backend backend = GetParam().backend;
  return {.backend = backend, .threads = backend == Backend::cuda ? 1 : GetParam().threads};
}

Accumulator StreamTest::accumulator(const TaskOptions& options) const {
  return tuned(Accumulator(options, context_options()));
}

Accumulator StreamTest::tuned(Accumulator accumulator) const {
  if (GetParam().shrunken) shrink(accumulator.engine());
  return accumulator;
}

Batch StreamTest::batch(const Sample& sample) const {
  return {sample, GetParam().device_inputs ? Batch::all_on_device : Batch::all_on_host};
}

Accumulator StreamTest::fed(const TaskOptions& options, const std::vector<Sample>& batches) const {
  Accumulator result = accumulator(options);
  for (const Sample& sample : batches) batch(sample).add_to(result);
  return result;
}

std::vector<Variant> stream_variants(const std::string& name) {
  std::vector<Variant> chosen = variants();
  std::erase_if(chosen, [&](const Variant& variant) {
    if (!name.empty()) return variant.name != name;
    return !variant.shrunken && variant.name != "cpu_one_thread";
  });
  return chosen;
}

}  // namespace cumetrics::testing
