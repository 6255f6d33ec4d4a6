#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(RegressionDeviance);
CUMETRICS_BACKEND_SUITE(RegressionGain);

TEST_P(RegressionDeviance, ThreeRows) {
  const double log2 = std::log(2.0);
  expect_regression({{1, 2, 4}, {2, 2, 2}},
                    {{"poisson_deviance", 2 * log2 - 2.0 / 3},
                     {"gamma_deviance", 1.0 / 3},
                     {"tweedie_deviance@0", 5.0 / 3},
                     {"tweedie_deviance@3", 1.0 / 6},
                     {"d2_tweedie@0", -1.0 / 14},
                     {"d2_absolute_error", 0},
                     {"d2_pinball@0.9", -2.8},
                     {"mape@2", 1.0 / 3},
                     {"rmsle", std::hypot(std::log(1.5), std::log(0.6)) / std::sqrt(3.0)}});
}

TEST_P(RegressionDeviance, Domains) {
  expect_regression({{0, 1}, {1, 1}}, {{"poisson_deviance", 1},
                                       {"tweedie_deviance@1.5", 2},
                                       {"gamma_deviance", not_a_number},
                                       {"d2_tweedie@2", not_a_number},
                                       {"mape@0.5", 1}});
  expect_regression({{-1, 1}, {1, 1}}, {{"tweedie_deviance@-1", 5.0 / 6},
                                        {"poisson_deviance", not_a_number},
                                        {"rmsle", not_a_number}});
  expect_regression({{1, 2}, {0, 2}}, {{"tweedie_deviance@0", 0.5},
                                       {"tweedie_deviance@-1", not_a_number},
                                       {"poisson_deviance", not_a_number}});
  expect_regression({{-1, 1}, {-1, 1}, {0, 1}}, {{"gamma_deviance", 0}});
  expect_regression_error({{1, 2}, {1, 2}}, {.metrics = Names{"tweedie_deviance@0.5"}},
                          {"tweedie_deviance"});
}

TEST_P(RegressionDeviance, AConstantTargetGivesNoBaseline) {
  expect_regression({{0.1, 0.1, 0.1}, {0.2, 0.2, 0.3}}, {{"d2_tweedie@1", not_a_number},
                                                         {"d2_pinball@0.9", not_a_number},
                                                         {"d2_absolute_error", not_a_number}});
}

TEST_P(RegressionDeviance, EqualsTheReference) {
  const std::size_t rows = scaled(1100, 300);
  for (const RegressionRecipe& recipe :
       std::vector<RegressionRecipe>{{rows},
                                     {rows, Weights::some_zero, DType::float32},
                                     {rows, Weights::tenths, DType::int16, 0, 4},
                                     {.rows = 100, .weights = Weights::smooth, .outputs = 3}}) {
    SCOPED_TRACE(name_of(recipe.weights));
    check_regression(regression_sample(recipe), {.metrics = deviance_metrics()});
  }
}

TEST_P(RegressionGain, TiesShareTheirDiscounts) {
  const double second = 1 / std::log2(3.0);
  const double gain = 2 * (1 + second) + 1;
  expect_regression({matrix(3, {3, 1, 2}), matrix(3, {5, 5, 1})},
                    {{"dcg", gain},
                     {"dcg@1", 2},
                     {"ndcg", gain / (3.5 + 2 * second)},
                     {"ndcg@1", 2.0 / 3},
                     {"dcg@9", gain}});
}

TEST_P(RegressionGain, RelevanceOfZeroAndBelow) {
  const Column scores = matrix(2, {2, 1, 2, 1});
  expect_regression({matrix(2, {0, 0, 1, 0}), scores}, {{"ndcg", 0.5}});
  expect_regression({matrix(2, {-1, 0, 3, 0}), scores}, {{"ndcg", not_a_number}, {"dcg", 1}});
}

TEST_P(RegressionGain, EqualsTheReference) {
  for (const RegressionRecipe& recipe : std::vector<RegressionRecipe>{
           {.rows = scaled(1100, 300), .outputs = 4},
           {.rows = 100, .weights = Weights::some_zero, .dtype = DType::int8, .outputs = 7},
           {.rows = 9, .dtype = DType::float32, .outputs = 70}}) {
    SCOPED_TRACE(recipe.outputs);
    Sample sample = regression_sample(recipe);
    if (recipe.outputs == 7) sample.predictions.layout = Layout::column_major;
    check_regression(sample, {.metrics = joined({gain_metrics(), {"mse"}})});
  }
}

}  // namespace
}  // namespace cumetrics::testing
