#include <algorithm>
#include <set>

#include "support/streams.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_STREAM_SUITE(StreamingSketches);

/// `curve` is a "counts" curve.
void expect_sketch_of(const Curve& sketch, const Curve& curve) {
  const Series& thresholds = curve.at("thresholds");
  const Series& kept = sketch.at("thresholds");
  ASSERT_FALSE(kept.empty());
  EXPECT_LE(kept.size(), 48'000);
  EXPECT_EQ(kept.back(), thresholds.back());
  std::size_t next = 0;
  std::array<double, 2> drawn = {};
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    const bool is_kept = next < kept.size() && kept[next] == thresholds[i];
    for (const std::size_t axis : {0, 1}) {
      const char* name = axis == 0 ? "tp" : "fp";
      const Series& counts = curve.at(name);
      if (is_kept) {
        drawn[axis] = sketch.at(name)[next];
        ASSERT_TRUE(close(drawn[axis], counts[i])) << name << " at point " << i;
      }
      ASSERT_LE(counts[i] - drawn[axis], counts.back() / 500) << "a gap at point " << i;
    }
    next += is_kept ? 1 : 0;
  }
  EXPECT_EQ(next, kept.size());
}

TEST_P(StreamingSketches, AreRealPointsWithoutGaps) {
  const std::size_t rows = scaled(100'000, 5000);
  const BinaryOptions options = {.metrics = Names{}, .curves = {"counts"}};
  for (const BinaryRecipe& recipe :
       std::vector<BinaryRecipe>{{rows},
                                 {rows, Scores::crowded, Weights::smooth, DType::float64},
                                 {rows, Scores::rare_positives},
                                 {rows, Scores::infinities, Weights::none, DType::float16},
                                 {rows, Scores::all_equal},
                                 {1}}) {
    SCOPED_TRACE(name_of(recipe.scores));
    const Report report = fed(options, split(binary_sample(recipe), 3)).compute();
    expect_sketch_of(report.sketches.at(""), report.curve("counts"));
  }
}

TEST_P(StreamingSketches, ThinALongCurve) {
  const std::size_t rows = scaled(400'000, 20'000);
  const Report report = fed(BinaryOptions{.metrics = Names{}, .sketch = true},
                            {binary_sample({.rows = rows, .dtype = DType::float64})})
                            .compute();
  EXPECT_LT(report.sketches.at("").at("tp").size(), std::min<std::size_t>(rows / 2, 48'001));
}

TEST_P(StreamingSketches, CoverEachClass) {
  const Sample sample = multiclass_sample({3000, 3});
  const Report report =
      fed(MulticlassOptions{.metrics = Names{}, .sketch = true}, {sample}).compute();
  ASSERT_EQ(report.sketches.size(), 3);
  for (std::size_t j = 0; j < 3; ++j) {
    Sample own;
    for (std::size_t row = 0; row < sample.truth.rows(); ++row) {
      own.truth.values.push_back(sample.truth.at(row) == j ? 1 : 0);
      own.predictions.values.push_back(sample.predictions.at(row, j));
    }
    expect_sketch_of(report.sketches.at(std::to_string(j)),
                     one_call(own, BinaryOptions{.curves = {"counts"}}).curve("counts"));
  }
}

TEST_P(StreamingSketches, SampleEvaluatedRowsOfARegression) {
  constexpr std::size_t rows = 25'000;
  Sample sample = {sequence(rows).as(DType::float32), sequence(rows, 1, 2).as(DType::float32),
                   runs({{rows, 1}})};
  for (std::size_t row = 0; row + 1 < rows; row += 5) {
    sample.weights.values[row] = 0;
    sample.predictions.values[row + 1] = not_a_number;
  }
  const RegressionOptions options = {.metrics = {"mse"}, .missing = Missing::drop, .sketch = true};
  for (const std::size_t batches : {1, 9, 40}) {
    const Report report = fed(options, split(sample, batches)).compute();
    const Series& actual = report.sketches.at("0").at("actual");
    const Series& predicted = report.sketches.at("0").at("predicted");
    ASSERT_EQ(predicted.size(), actual.size());
    EXPECT_LE(actual.size(), 10'000);
    EXPECT_EQ(std::set(actual.begin(), actual.end()).size(), actual.size());
    std::array<std::size_t, 5> by_fifth = {};
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const auto row = static_cast<std::size_t>(actual[i]);
      ASSERT_EQ(predicted[i], 2 * actual[i] + 1);
      ASSERT_GT(row % 5, 1) << "row " << row << " was not evaluated";
      ++by_fifth.at(5 * row / rows);
    }
    EXPECT_GT(std::ranges::min(by_fifth), 500);
  }
}

}  // namespace
}  // namespace cumetrics::testing
