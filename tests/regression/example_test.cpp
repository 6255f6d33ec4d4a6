#include <cmath>
#include <cstdint>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(RegressionExample);

TEST_P(RegressionExample, FourRows) {
  // The errors are -1, 0, 2 and 3.
  const double msle = (std::pow(std::log(2.0 / 3), 2) + std::pow(std::log(5.0 / 3), 2) +
                       std::pow(std::log(2.0), 2)) /
                      4;
  const Report report =
      expect_regression({{1, 3, 4, 5}, {2, 3, 2, 2}}, {{"mse", 3.5},
                                                       {"rmse", std::sqrt(3.5)},
                                                       {"mae", 1.5},
                                                       {"r2", -0.6},
                                                       {"explained_variance", -1.0 / 7},
                                                       {"max_error", 3},
                                                       {"median_ae", 1.5},
                                                       {"mape", 0.525},
                                                       {"msle", msle},
                                                       {"pinball@0.9", 1.15},
                                                       {"pinball@0.5", 0.75},
                                                       {"pearson", -1 / std::sqrt(105.0)}});
  EXPECT_EQ(report.task, "regression");
}

TEST_P(RegressionExample, WholeWeightsActAsRepeats) {
  const Sample weighted = {{1, 3, 4, 5, 9}, {2, 3, 2, 2, -70}, {3, 1, 2, 2, 0}};
  const Sample repeated = take({weighted.truth, weighted.predictions}, {0, 0, 0, 1, 2, 2, 3, 3});
  const RegressionOptions options = {.metrics = regression_metrics()};
  expect_regression(weighted, {{"mae", 13.0 / 8}, {"max_error", 3}, {"median_ae", 1.5}});
  expect_same(regression(weighted, options), regression(repeated, options), Match::rounding);
}

TEST_P(RegressionExample, EqualWeightsKeepTheMidpointOfTheMedian) {
  for (const std::size_t half : {std::size_t{3}, scaled(50'000, 1300)}) {
    expect_regression({runs({{half, 1}, {half, 2}}), runs({{2 * half, 0}}),
                       random_weights(2 * half, Weights::tenths)},
                      {{"median_ae", 1.5}});
  }
}

TEST_P(RegressionExample, AnOffsetDoesNotCancel) {
  expect_regression({{{300000, 300001, 300002, 300003}, DType::float32},
                     {{300000.5, 300000.5, 300002.5, 300002.5}, DType::float32}},
                    {{"r2", 0.8}});
}

TEST_P(RegressionExample, SmallTargetsAreNotConstant) {
  for (const Real unit : {1e-3L, 1e-120L}) {
    expect_regression({{unit, 2 * unit, 3 * unit, 4 * unit}, {4 * unit, 3 * unit, 2 * unit, unit}},
                      {{"r2", -3}, {"explained_variance", -3}, {"pearson", -1}});
  }
}

TEST_P(RegressionExample, AConstantTarget) {
  const std::vector<Known> none = {
      {"r2", not_a_number}, {"explained_variance", not_a_number}, {"pearson", not_a_number}};
  expect_regression({{0.1, 0.1, 0.1}, {0.2, 0.2, 0.2}}, none);
  expect_regression({{0.1, 0.1, 0.1}, {0.1, 0.1, 0.1}}, none);
  expect_regression({{0.1, 7, 0.1, 0.1}, {1, 2, 3, 4}, {0.3, 0, 0.7, 0.11}}, none);
  expect_regression({{0.0, -0.0}, {1, 2}}, none);
}

TEST_P(RegressionExample, AConstantPrediction) {
  expect_regression({{1, 2, 3}, {0.1, 0.1, 0.1}},
                    {{"pearson", not_a_number}, {"explained_variance", 0}});
}

TEST_P(RegressionExample, APerfectModel) {
  expect_regression({{0.1, 0.7, 0.3}, {0.1, 0.7, 0.3}},
                    {{"r2", 1}, {"pearson", 1}, {"rmse", 0}, {"median_ae", 0}, {"max_error", 0}});
}

TEST_P(RegressionExample, SumsOutgrowFloat32) {
  const Array one = place({{1}, DType::float32});
  const Array two = place({{2}, DType::float32});
  const auto everywhere = [](const Array& value) {
    ArrayView view = value.view();
    view.rows = static_cast<std::int64_t>(scaled(20'971'520, 3000));
    view.columns = 2;
    view.stride = view.column_stride = 0;
    return view;
  };
  const Report report =
      cumetrics::regression(context(), everywhere(one), everywhere(two), {.metrics = Names{"mse"}});
  EXPECT_EQ(report.at("mse").value, 1);
}

TEST_P(RegressionExample, MixedDtypesAreWidenedBeforeSubtracting) {
  expect_regression({{{20000001, 20000003}, DType::int64}, {{20000000, 20000004}, DType::float32}},
                    {{"mse", 1}});
}

TEST_P(RegressionExample, Float16DoesNotOverflow) {
  expect_regression({{{0, 0}, DType::float16}, {{300, 300}, DType::float16}}, {{"mse", 90000}});
}

TEST_P(RegressionExample, IntegersDoNotWrap) {
  expect_regression({{{10, 200}, DType::uint8}, {{30, 100}, DType::uint8}}, {{"mse", 5200}});
  expect_regression({{{-0x1p63L}, DType::int64}, {{0x1p64L - 1}, DType::uint64}},
                    {{"mae", 3 * 0x1p63L}});
}

TEST_P(RegressionExample, WideIntegersSubtractExactly) {
  const Real base = 0x1p60L;
  const Column targets({base, base + 1, base + 2, base + 3}, DType::int64);
  expect_regression({targets, {{base + 3, base + 2, base + 1, base}, DType::uint64}},
                    {{"mse", 5}, {"median_ae", 2}, {"r2", -3}, {"pearson", -1}});
  expect_regression({targets, {base, base, base, base}}, {{"mae", 1.5}, {"max_error", 3}});
}

TEST_P(RegressionExample, DomainsOfMapeAndMsle) {
  expect_regression({{0, 2}, {0, 1}}, {{"mape", not_a_number}, {"mae", 0.5}});
  expect_regression({{-2, 4}, {-1, 5}}, {{"mape", 0.375}, {"msle", not_a_number}});
  expect_regression({{1, 2}, {-1, 1}}, {{"msle", not_a_number}});
  expect_regression({{-0.5}, {0}}, {{"msle", std::pow(std::log(2.0), 2)}});
  expect_regression({{0, 1}, {-5, 1}, {0, 1}}, {{"mape", 0}, {"msle", 0}});
}

TEST_P(RegressionExample, OutputsAreAveraged) {
  // The second output has a constant target.
  const Sample sample = {Column{0, 5, 2, 5}.with_columns(2), Column{1, 8, 1, 2}.with_columns(2)};
  const Report report =
      expect_regression(sample, {{"mse", 5}, {"rmse", 2}, {"max_error", 3}, {"r2", 0}});
  EXPECT_EQ(report.at("mse").members, (std::vector<double>{1, 9}));
  EXPECT_EQ(report.at("r2").left_out, 1);
}

}  // namespace
}  // namespace cumetrics::testing
