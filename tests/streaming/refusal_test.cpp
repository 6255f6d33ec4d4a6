#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_STREAM_SUITE(StreamingRefusals);

struct Spoilt {
  Stream stream;
  Column Sample::*column;
  Real value;
  Names phrases;
};

std::vector<Spoilt> spoilt_streams() {
  const auto weighted = binary_sample({200, Scores::smooth, Weights::smooth});
  const Stream sums = {"sums", weighted, BinaryOptions{.metrics = {"f1"}}};
  const Stream counted = {"counted", binary_sample({.rows = 200, .dtype = DType::float16}),
                          BinaryOptions{}};
  Stream sliced = {"sliced", binary_sample({200}), BinaryOptions{.metrics = {"roc_auc"}}};
  sliced.sample.by = uneven_keys(200, {1, 2});
  const Stream classes = {"classes", multiclass_sample({200}),
                          MulticlassOptions{.metrics = {"accuracy"}}};
  const Stream named = {"named", multiclass_sample({200, 3, Outputs::labels}),
                        MulticlassOptions{.classes = {2, 0, 1}}};
  const Stream labels = {"labels", multilabel_sample({200, 3}),
                         MultilabelOptions{.metrics = {"f1_macro"}}};
  const Stream errors = {"errors", regression_sample({.rows = 200, .outputs = 2}),
                         RegressionOptions{.metrics = {"mse"}}};
  return {{sums, &Sample::predictions, not_a_number, {"y_score", "1 NaN"}},
          {sums, &Sample::weights, -1, {"weights", "1 negative"}},
          {sums, &Sample::weights, infinity, {"weights", "1 infinite"}},
          {sums, &Sample::weights, not_a_number, {"weights", "1 NaN"}},
          {sums, &Sample::truth, 2, {"y_true", "2"}},
          {counted, &Sample::predictions, not_a_number, {"y_score", "1 NaN"}},
          {sliced, &Sample::by, not_a_number, {"by", "1 NaN"}},
          {classes, &Sample::truth, 9, {"y_true", "9"}},
          {classes, &Sample::predictions, not_a_number, {"y_pred", "1 NaN"}},
          {named, &Sample::predictions, 5, {"y_pred", "5"}},
          {labels, &Sample::truth, 3, {"y_true", "3"}},
          {errors, &Sample::truth, -infinity, {"y_true", "1 infinite"}},
          {errors, &Sample::predictions, not_a_number, {"y_pred", "1 NaN"}}};
}

TEST_P(StreamingRefusals, BadValuesNameTheirBatchAndRow) {
  for (const auto& [stream, column, value, phrases] : spoilt_streams()) {
    SCOPED_TRACE(stream.name + ", " + phrases[0] + ", " + phrases[1]);
    const Names expected = joined({phrases, {"batch 2", "row 41"}});
    Sample bad = stream.sample;
    (bad.*column).values[42 * (bad.*column).columns - 1] = value;
    Accumulator all = fed(stream.options, {stream.sample, stream.sample});

    // Host rows that are kept stay on the host, and are checked there.
    const bool queues = GetParam().device_inputs ||
                        (GetParam().backend == Backend::cuda && stream.name != "sliced");
    if (queues) {
      for (const Sample& part : {bad, stream.sample, stream.sample}) batch(part).add_to(all);
      expect_input_error([&] { all.compute(); }, expected);
      expect_input_error([&] { all.serialize(); }, expected);
      expect_input_error([&] { accumulator(stream.options).merge(all); }, expected);
    } else {
      expect_input_error([&] { batch(bad).add_to(all); }, expected);
      EXPECT_EQ(all.serialize(), fed(stream.options, {stream.sample, stream.sample}).serialize());
    }
    all.reset();
    batch(stream.sample).add_to(all);
    expect_same_report(all.compute(), one_call(stream.sample, stream.options));
  }
}

TEST_P(StreamingRefusals, RowsThatAreLeftOutMayHoldAnything) {
  const Sample sample = {{1, 0, 9, 5, 1}, {0.9, 0.1, not_a_number, 0.5, 0.2}, {1, 1, -1, 0, 1}};
  const BinaryOptions options = {.metrics = {"recall"}, .ignore = 9};
  expect_same_report(fed(options, {sample}).compute(), one_call(sample, options));
}

TEST_P(StreamingRefusals, BatchesAgreeOnTheNegativeLabel) {
  const BinaryOptions options = {.metrics = {"f1"}};
  expect_input_error(
      [&] {
        fed(options, {{{1, 0}, {0.9, 0.1}}, {{1, -1}, {0.9, 0.1}}}).compute();
      },
      {"batch 1", "-1"});
  Accumulator zeros = fed(options, {{{1, 0}, {0.9, 0.1}}});
  Accumulator minus_ones = fed(options, {{{1, -1}, {0.9, 0.1}}});
  expect_input_error([&] { zeros.merge(minus_ones); }, {"-1", "negative"});
  EXPECT_EQ(zeros.compute().rows, 2);
}

TEST_P(StreamingRefusals, ShapesMustNotChange) {
  const Sample sample = regression_sample({20});
  const RegressionOptions options = {.metrics = {"mae"}};
  Accumulator all = fed(options, {sample});
  const auto refuse = [&](const Sample& other, const Names& phrases) {
    expect_input_error([&] { batch(other).add_to(all); }, joined({phrases, {"batch 1"}}));
  };
  refuse(regression_sample({20, Weights::smooth}), {"weights", "every batch"});
  refuse(regression_sample({.rows = 20, .outputs = 3}), {"3 columns"});
  refuse({{1, 2}, {1, 2, 3}}, {"3 rows"});
  expect_same_report(all.compute(), one_call(sample, options));
}

TEST_P(StreamingRefusals, DtypesMustHoldEachOther) {
  Accumulator all = fed(BinaryOptions{.metrics = {"roc_auc"}},
                        {{{1, 0}, Column({0x1p60L + 1, 0x1p60L}, DType::int64)}});
  expect_input_error([&] { batch({{1}, {0.5}}).add_to(all); }, {"batch 1", "dtype"});
  EXPECT_EQ(all.compute().at("roc_auc").value, 1);
}

TEST_P(StreamingRefusals, OptionsMustFit) {
  Accumulator sums = fed(BinaryOptions{.metrics = {"f1"}}, {binary_sample({20})});
  Accumulator other = accumulator(BinaryOptions{.metrics = {"f1"}, .threshold = 0.25});
  expect_input_error([&] { sums.merge(other); }, {"threshold"});
  expect_input_error([&] { sums.compute({.ci = Bootstrap{}}); }, {"ci needs the rows"});
  const std::vector<double> weights = {1};
  expect_input_error([&] { Accumulator(BinaryOptions{.weights = weights}).reset(); },
                     {"each batch"});
}

}  // namespace
}  // namespace cumetrics::testing
