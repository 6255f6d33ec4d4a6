#include <algorithm>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(RegressionProperty);

RegressionOptions everything() { return {.metrics = regression_metrics()}; }

TEST_P(RegressionProperty, SizesAroundTileBoundaries) {
  for (const std::size_t rows : boundary_sizes()) {
    SCOPED_TRACE(rows);
    check_regression(regression_sample({.rows = rows, .dtype = DType::float32, .seed = rows}),
                     everything());
    check_regression(regression_sample({.rows = rows, .weights = Weights::smooth, .seed = rows}),
                     everything());
  }
}

TEST_P(RegressionProperty, EveryKindOfWeight) {
  for (std::uint64_t seed = 0; const Weights weights : all_weights) {
    for (const Real offset : {0.0, 1e9}) {
      SCOPED_TRACE(name_of(weights) + ", offset " + std::to_string(offset));
      check_regression(
          regression_sample(
              {.rows = scaled(3000, 600), .weights = weights, .offset = offset, .seed = ++seed}),
          everything());
    }
  }
}

TEST_P(RegressionProperty, SeveralChunks) {
  for (const Weights weights : {Weights::none, Weights::tenths}) {
    check_regression(regression_sample({scaled(140'002, 6002), weights, DType::float32, 1000}),
                     everything());
  }
}

TEST_P(RegressionProperty, OffsetsAndScales) {
  const std::size_t rows = scaled(5000, 1100);
  for (const Weights weights : {Weights::none, Weights::smooth}) {
    for (const RegressionRecipe& recipe :
         std::vector<RegressionRecipe>{{rows, weights, DType::float32, 1e6},
                                       {rows, weights, DType::float64, -1e15},
                                       {rows, weights, DType::int64, 0x1p62L, 100},
                                       {rows, weights, DType::float64, 0, 1e100},
                                       {rows, weights, DType::float64, 0, 1e-100}}) {
      SCOPED_TRACE(::testing::Message()
                   << name_of(weights) << ", " << recipe.offset << " + " << recipe.scale);
      check_regression(regression_sample(recipe), everything());
    }
  }
}

TEST_P(RegressionProperty, TargetsThatDrift) {
  Sample sample = regression_sample({.rows = scaled(9000, 2100), .offset = 1e12});
  std::ranges::sort(sample.truth.values);
  check_regression(sample, everything());
}

TEST_P(RegressionProperty, ALightOutlierIsNoOrigin) {
  Sample sample = regression_sample({.rows = scaled(5000, 1100), .weights = Weights::smooth});
  for (std::size_t row = 0; row < sample.truth.rows(); row += 256) {
    sample.truth.values[row] = sample.predictions.values[row] = 1e9;
    sample.weights.values[row] = 0x1p-70;
  }
  check_regression(sample, everything());
}

TEST_P(RegressionProperty, ALargeBiasLeavesTheExplainedVariance) {
  Sample sample = regression_sample({.rows = scaled(5000, 1100), .dtype = DType::float32});
  sample.predictions = sample.predictions.as(DType::float64);
  for (Real& prediction : sample.predictions.values) prediction += 1e8;
  check_regression(sample, everything());
}

TEST_P(RegressionProperty, AMetricAloneEqualsItInCompany) {
  const Sample sample = regression_sample({.rows = scaled(2500, 300), .dtype = DType::float32});
  for (const std::string& name : regression_metrics())
    check_regression(sample, {.metrics = Names{name}});
  check_regression(sample, {.metrics = Names{"pinball@0.1", "pinball@0.5", "pinball@0.99"}});
  check_regression(sample);
}

TEST_P(RegressionProperty, EveryDtype) {
  for (std::size_t i = 0; i < all_dtypes.size(); ++i) {
    const DType dtype = all_dtypes.at(i);
    SCOPED_TRACE(name_of(dtype));
    Sample sample = regression_sample({.rows = 300, .offset = -50, .scale = 10, .seed = i});
    check_regression({sample.truth.as(dtype), sample.predictions.as(dtype)}, everything());

    sample = regression_sample({.rows = 300, .weights = Weights::smooth, .scale = 10, .seed = i});
    check_regression(
        {sample.truth.as(dtype), sample.predictions.as(all_dtypes.at((i + 5) % all_dtypes.size())),
         sample.weights.as(dtype)},
        everything());
  }
}

TEST_P(RegressionProperty, EveryLayoutOfOneOutputAndOfSeveral) {
  for (const std::size_t outputs : {1, 3}) {
    for (const Layout layout : strided_layouts) {
      SCOPED_TRACE(static_cast<int>(layout));
      Sample sample = regression_sample({.rows = scaled(2500, 600),
                                         .weights = Weights::some_zero,
                                         .dtype = DType::float32,
                                         .outputs = outputs});
      sample.truth.layout = sample.weights.layout = layout;
      sample.predictions.layout = outputs == 1 ? layout : Layout::column_major;
      check_regression(sample, everything());
    }
  }
}

TEST_P(RegressionProperty, ManyOutputs) {
  check_regression(regression_sample({.rows = 40, .outputs = scaled(300, 9)}), everything());
}

TEST_P(RegressionProperty, RowOrderChangesNothing) {
  const Sample sample =
      regression_sample({scaled(5000, 1100), Weights::huge_range, DType::float64, 1e6});
  expect_same(regression(shuffled(sample), everything()), regression(sample, everything()),
              Match::rounding);
}

TEST_P(RegressionProperty, TheSameBitsTwiceAndOnAnyNumberOfThreads) {
  const Sample sample = regression_sample({scaled(140'000, 2500), Weights::smooth});
  const Report first = regression(sample, everything());
  expect_same(regression(sample, everything()), first, Match::bits);
  if (GetParam().backend != Backend::cpu) return;
  for (const int threads : {1, 3}) {
    reset_context(threads);
    expect_same(regression(sample, everything()), first, Match::bits);
  }
}

}  // namespace
}  // namespace cumetrics::testing
