#include <cmath>

#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_STREAM_SUITE(StreamingBatches);

const BinaryOptions auc = {.metrics = {"roc_auc"}};

std::size_t some_rows() { return scaled(6000, 2500); }

void lay_out(Sample& sample, std::size_t turn) {
  constexpr std::array layouts = {Layout::contiguous, Layout::gapped,    Layout::column_major,
                                  Layout::reversed,   Layout::unaligned, Layout::sliced};
  for (Column* column : {&sample.truth, &sample.predictions, &sample.weights, &sample.by,
                         &sample.group, &sample.cluster}) {
    column->layout = layouts[turn++ % layouts.size()];
  }
}

TEST_P(StreamingBatches, AnySplitInAnyLayoutGivesOneCall) {
  std::uint64_t seed = 0;
  for (const auto& [name, sample, options] : all_streams(some_rows())) {
    SCOPED_TRACE(name);
    std::vector<Sample> batches = split(sample, scaled(40, 7), ++seed);
    for (std::size_t i = 0; i < batches.size(); ++i) lay_out(batches[i], i + seed);
    Accumulator all = fed(options, batches);
    expect_same_report(all.compute(), one_call(sample, options));
    EXPECT_EQ(all.rows(), some_rows());
    EXPECT_EQ(all.batches(), batches.size());
  }
}

TEST_P(StreamingBatches, MergesAndCheckpointsGiveOneCall) {
  std::uint64_t seed = 0;
  for (const auto& [name, sample, options] : all_streams(some_rows())) {
    SCOPED_TRACE(name);
    const std::vector<Sample> parts = split(sample, 6, ++seed);
    Accumulator first = fed(options, {parts[0], parts[1]});
    Accumulator second = fed(options, {parts[2]});
    Accumulator third = fed(options, {parts[3], parts[4]});
    Accumulator copy = tuned(Accumulator::deserialize(second.serialize(), context_options()));
    if (seed % 2 == 0) {
      copy.merge(third);
      first.merge(copy);
    } else {
      first.merge(copy);
      first.merge(third);
    }
    batch(parts[5]).add_to(first);
    Accumulator on_cpu = Accumulator::deserialize(first.serialize(), {Backend::cpu, 1});
    expect_same_report(on_cpu.compute(), one_call(sample, options));
    EXPECT_EQ(on_cpu.batches(), 6);
  }
}

TEST_P(StreamingBatches, ComputesMidwayMergesInReverseAndResets) {
  for (const auto& [name, sample, options] : folded_streams(some_rows())) {
    SCOPED_TRACE(name);
    const std::vector<Sample> halves = split(sample, 2, 3);
    Accumulator later = fed(options, {halves[1]});
    expect_same_report(later.compute(), one_call(halves[1], options));
    Accumulator earlier = fed(options, {halves[0]});
    later.merge(earlier);
    expect_same_report(later.compute(), one_call(sample, options));
    later.reset();
    batch(halves[0]).add_to(later);
    expect_same_report(later.compute(), earlier.compute());
  }
}

TEST_P(StreamingBatches, DtypesMayChange) {
  constexpr std::array scores = {DType::uint8,   DType::uint8,    DType::uint8, DType::float16,
                                 DType::float16, DType::bfloat16, DType::int32, DType::float64};
  constexpr std::array labels = {DType::boolean, DType::int64, DType::float16};
  Sample sample = binary_sample({1600});
  for (Real& score : sample.predictions.values) score = std::floor(score * 100);
  for (const Names& metrics : {ranking_metrics(), threshold_metrics()}) {
    const BinaryOptions options = {.metrics = metrics, .threshold = 50};
    for (const bool widening : {true, false}) {
      Accumulator all = accumulator(options);
      for (std::size_t i = 0; i < scores.size(); ++i) {
        Sample part = rows_of(sample, 200 * i, 200 * (i + 1));
        part.truth = part.truth.as(labels[i % labels.size()]);
        part.predictions = part.predictions.as(scores[widening ? i : scores.size() - 1 - i]);
        batch(part).add_to(all);
      }
      expect_same_report(all.compute(), one_call(sample, options));
    }
  }
}

TEST_P(StreamingBatches, CountsEachClassOfShortScores) {
  const ClassRecipe recipe = {.rows = 600, .classes = 3, .dtype = DType::float16};
  const Names metrics = {"roc_auc", "average_precision_micro", "f1_macro"};
  for (const auto& [name, sample, options] :
       {Stream{"multiclass", multiclass_sample(recipe), MulticlassOptions{.metrics = metrics}},
        Stream{"multilabel", multilabel_sample(recipe), MultilabelOptions{.metrics = metrics}}}) {
    SCOPED_TRACE(name);
    expect_same_report(fed(options, split(sample, 8)).compute(), one_call(sample, options));
  }
}

TEST_P(StreamingBatches, FoldsManyLabels) {
  const Sample sample = multilabel_sample({60, 40});
  const MultilabelOptions options = {.metrics = {"f1", "hamming_loss"}};
  expect_same_report(fed(options, split(sample, 5)).compute(), one_call(sample, options));
}

TEST_P(StreamingBatches, DefaultsAreDecidedOnAllRows) {
  Sample sample = binary_sample({.rows = 600, .dtype = DType::float16});
  sample.predictions.values.back() = 2;
  const Report report = fed(BinaryOptions{}, split(sample, 6)).compute();
  EXPECT_FALSE(report.confusion.has_value());
  expect_same_report(report, one_call(sample, BinaryOptions{}));
}

TEST_P(StreamingBatches, ComparesModels) {
  const Sample sample = binary_sample({300});
  const Column other = blurred(sample.predictions, 1);
  const BinaryOptions options = {.ci = DeLong{}};
  Accumulator both = accumulator(options);
  const Array truth = place(sample.truth);
  const Array a = place(sample.predictions);
  const Array b = place(other);
  for (const std::int64_t begin : {0, 100, 200}) {
    const auto part = [=](const Array& array) { return array.view().range(begin, begin + 100); };
    both.update(part(truth), {{"a", part(a)}, {"b", part(b)}});
  }
  const Comparison actual = both.compare();
  const Comparison expected = compare_binary(sample, {other}, options);
  expect_same_report(actual.at("b"), expected.at("b"));
  expect_close(actual.differences.at(0).p_value, expected.differences.at(0).p_value, "p");
}

TEST_P(StreamingBatches, MergesWithItself) {
  Accumulator twice = fed(BinaryOptions{.metrics = {"tp", "roc_auc"}}, {{{1, 0}, {0.9, 0.2}}});
  twice.merge(twice);
  EXPECT_EQ(twice.compute().at("tp").value, 2);
}

TEST_P(StreamingBatches, WithoutRowsIsUndefined) {
  for (const Stream& stream : folded_streams(0)) {
    const Report report = accumulator(stream.options).compute();
    EXPECT_EQ(report.rows, 0) << stream.name;
    EXPECT_TRUE(std::isnan(report.metrics.back().value)) << stream.name;
  }
}

TEST_P(StreamingBatches, SumsAndShortScoresTakeConstantState) {
  for (const auto& [name, sample, options] : folded_streams(400)) {
    SCOPED_TRACE(name);
    const Batch rows = batch(sample);
    Accumulator all = accumulator(options);
    shrink(all.engine());
    // Unfolded rows never outweigh the sums by more than a batch, so the size has a ceiling.
    const auto peak = [&](int batches) {
      std::int64_t most = 0;
      for (int i = 0; i < batches; ++i) {
        rows.add_to(all);
        most = std::max(most, all.bytes());
      }
      return most;
    };
    const int batches = GetParam().backend == Backend::cuda ? 2 : 20;
    const std::int64_t early = peak(batches);
    EXPECT_LE(peak(2 * batches), early);
  }
}

TEST_P(StreamingBatches, Float32RankingTakesFiveBytesARow) {
  Sample sample = binary_sample({1000});
  sample.truth = sample.truth.as(DType::int64);
  EXPECT_EQ(fed(auc, split(sample, 5)).bytes(), 5000);
}

CUMETRICS_STREAM_SUITE(StreamingMixed, "cuda_device_shrunken");

TEST_P(StreamingMixed, HostAndDeviceArgumentsMix) {
  unsigned places = 0;
  for (const auto& [name, sample, options] : all_streams(300)) {
    SCOPED_TRACE(name);
    const Backend backend = places / 6 % 3 == 0 ? Backend::cpu : Backend::automatic;
    Accumulator all = tuned(Accumulator(options, {backend, 1}));
    const std::vector<Sample> batches = split(sample, 7, places);
    Batch(batches[0], Batch::all_on_host).add_to(all);
    for (const Sample& part : std::span(batches).subspan(1)) Batch(part, places++).add_to(all);
    expect_same_report(all.compute(), one_call(sample, options));
  }
}

}  // namespace
}  // namespace cumetrics::testing
