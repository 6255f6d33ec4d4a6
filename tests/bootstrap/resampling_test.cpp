#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BootstrapResampling);

constexpr std::array both_kinds = {Resampling::multinomial, Resampling::poisson};

/// The seed fills both words of the key.
Bootstrap plan(std::size_t replicates, Resampling resampling) {
  return {.replicates = static_cast<std::int64_t>(replicates),
          .method = Method::percentile,
          .resampling = resampling,
          .seed = 0xFEDCBA9876543210};
}

const char* kind_of(Resampling resampling) {
  return resampling == Resampling::poisson ? "poisson" : "multinomial";
}

Names few_metrics() { return {"roc_auc", "average_precision", "eer", "f1", "brier"}; }

TEST_P(BootstrapResampling, EveryBinaryMetricEqualsItOnTheRepeatedRows) {
  const std::size_t rows = scaled(300, 90);
  for (const Resampling resampling : both_kinds) {
    for (const BinaryRecipe& recipe : std::vector<BinaryRecipe>{
             {rows},
             {rows, Scores::heavy_ties, Weights::tenths},
             {rows, Scores::signed_logits, Weights::some_zero, DType::float64},
             {rows, Scores::wide_integers},
             {rows, Scores::infinities}}) {
      SCOPED_TRACE(kind_of(resampling) + (", " + name_of(recipe.scores)));
      check_binary(binary_sample(recipe), {.metrics = binary_metrics(),
                                           .logits = are_logits(recipe.scores),
                                           .ci = plan(scaled(19, 9), resampling)});
    }
  }
}

TEST_P(BootstrapResampling, EveryRegressionMetricEqualsItOnTheRepeatedRows) {
  const std::size_t rows = scaled(300, 90);
  for (const Resampling resampling : both_kinds) {
    for (const RegressionRecipe& recipe :
         std::vector<RegressionRecipe>{{rows},
                                       {rows, Weights::tenths, DType::float64, 1e12},
                                       {rows, Weights::some_zero, DType::int64, 0x1p60L, 100},
                                       {.rows = rows, .outputs = 3}}) {
      SCOPED_TRACE(::testing::Message() << kind_of(resampling) << ", offset " << recipe.offset);
      check_regression(regression_sample(recipe),
                       {.metrics = regression_metrics(), .ci = plan(scaled(19, 9), resampling)});
    }
  }
}

TEST_P(BootstrapResampling, ExtremeWeights) {
  const Bootstrap bootstrap = plan(9, Resampling::poisson);
  for (const Weights weights :
       {Weights::huge_range, Weights::near_1e200, Weights::near_1e_minus_200}) {
    SCOPED_TRACE(name_of(weights));
    check_binary(binary_sample({.rows = 200, .weights = weights}),
                 {.metrics = binary_metrics(), .ci = bootstrap});
    check_regression(regression_sample({200, weights}),
                     {.metrics = regression_metrics(), .ci = bootstrap});
  }
}

TEST_P(BootstrapResampling, FewRowsGiveUndefinedReplicates) {
  for (const Resampling resampling : both_kinds) {
    for (const std::size_t rows : {0, 1, 3}) {
      SCOPED_TRACE(::testing::Message() << kind_of(resampling) << ", rows: " << rows);
      const Bootstrap bootstrap = plan(40, resampling);
      check_binary(binary_sample({.rows = rows}), {.metrics = binary_metrics(), .ci = bootstrap});
      check_regression(regression_sample({rows}),
                       {.metrics = regression_metrics(), .ci = bootstrap});
    }
    const Bootstrap bootstrap = plan(40, resampling);
    check_binary({{1, 0, 1, 0}, {0.8, 0.8, 0.4, 0.2}},
                 {.metrics = binary_metrics(), .ci = bootstrap});
    check_regression({{0.1, 0.1, 0.1, 0.7}, {0.3, 0.2, 0.3, 0.3}},
                     {.metrics = regression_metrics(), .ci = bootstrap});
  }
}

TEST_P(BootstrapResampling, RowsAcrossTiles) {
  const std::vector<std::size_t> sizes = small_tests()
                                             ? std::vector<std::size_t>{257, 2049}
                                             : std::vector<std::size_t>{255, 512, 1025, 9001};
  for (const Resampling resampling : both_kinds) {
    for (const std::size_t rows : sizes) {
      SCOPED_TRACE(::testing::Message() << kind_of(resampling) << ", rows: " << rows);
      const Bootstrap bootstrap = plan(5, resampling);
      for (const Scores scores : {Scores::smooth, Scores::long_ties}) {
        const Sample sample = binary_sample({rows, scores});
        check_binary(sample, {.metrics = Names{"roc_auc"}, .ci = bootstrap});
        check_binary(sample, {.metrics = ranking_metrics(), .ci = bootstrap});
      }
      check_regression(regression_sample({rows}),
                       {.metrics = Names{"rmse", "r2", "median_ae"}, .ci = bootstrap});
    }
  }
}

TEST_P(BootstrapResampling, ReplicatesAcrossLanesAndBatches) {
  const Sample sample = binary_sample({.rows = 130, .scores = Scores::heavy_ties});
  for (const Resampling resampling : both_kinds) {
    for (const std::size_t replicates : {std::size_t{32}, std::size_t{65}, scaled(515, 131)}) {
      SCOPED_TRACE(::testing::Message() << kind_of(resampling) << ", replicates: " << replicates);
      check_binary(sample, {.metrics = Names{"roc_auc", "f1"}, .ci = plan(replicates, resampling)});
    }
  }
}

TEST_P(BootstrapResampling, RowsLeftOut) {
  Sample sample = binary_sample({.rows = 1100, .weights = Weights::some_zero});
  for (std::size_t row = 0; row + 1 < 1100; row += 7) {
    sample.truth.values[row] = -100;
    sample.predictions.values[row + 1] = not_a_number;
  }
  for (const Resampling resampling : both_kinds) {
    SCOPED_TRACE(kind_of(resampling));
    const Bootstrap bootstrap = plan(5, resampling);
    check_binary(
        sample,
        {.metrics = few_metrics(), .ignore = -100, .missing = Missing::drop, .ci = bootstrap});
    check_regression(
        sample, {.metrics = Names{"mse", "median_ae"}, .missing = Missing::drop, .ci = bootstrap});
  }
}

TEST_P(BootstrapResampling, Clusters) {
  const std::size_t rows = scaled(1500, 300);
  for (const Resampling resampling : both_kinds) {
    for (const DType dtype : {DType::int64, DType::int8, DType::uint64}) {
      SCOPED_TRACE(kind_of(resampling) + (", " + name_of(dtype)));
      Sample sample = binary_sample({rows, Scores::heavy_ties, Weights::some_zero});
      sample.cluster = random_clusters(rows);
      for (Real& id : sample.cluster.values) {
        if (dtype == DType::int8) id = std::fmod(id, 101);
        if (dtype == DType::uint64 && id < 0) id += 0x1p64L;
      }
      sample.cluster.dtype = dtype;
      sample.cluster.layout = Layout::reversed;
      check_binary(sample, {.metrics = few_metrics(), .ci = plan(9, resampling)});
      check_regression(sample, {.metrics = Names{"rmse", "median_ae"}, .ci = plan(9, resampling)});
    }
  }
}

TEST_P(BootstrapResampling, StrataKeepTheirSizes) {
  Bootstrap bootstrap = plan(11, Resampling::automatic);
  bootstrap.stratified = true;
  Sample sample = binary_sample({.rows = scaled(2500, 600), .scores = Scores::rare_positives});
  const Report report =
      check_binary(sample, {.metrics = Names{"tp", "fn", "roc_auc"}, .ci = bootstrap});
  for (std::size_t r = 0; r < 11; ++r) {
    EXPECT_EQ(interval_of(report.at("tp")).replicates.at(r) +
                  interval_of(report.at("fn")).replicates.at(r),
              report.at("tp").value + report.at("fn").value);
  }

  sample = binary_sample({.rows = 300, .weights = Weights::some_zero});
  sample.cluster = random_clusters(300);
  for (std::size_t row = 0; row < 300; ++row) sample.cluster.values[row] += sample.truth.at(row);
  check_binary(sample, {.metrics = few_metrics(), .ci = bootstrap});
}

TEST_P(BootstrapResampling, AutomaticTurnsToPoissonAtAHundredThousandUnits) {
  if (small_tests()) GTEST_SKIP() << "needs 100,000 rows";
  const auto chosen = [&](const Sample& sample) {
    const BinaryOptions options = {.metrics = Names{"roc_auc"},
                                   .ci = plan(2, Resampling::automatic)};
    return std::get<Bootstrap>(binary(sample, options).settings.ci).resampling;
  };
  Sample sample = binary_sample({.rows = 100'000, .weights = Weights::tenths});
  EXPECT_EQ(chosen(sample), Resampling::poisson);
  EXPECT_EQ(chosen({sample.truth, sample.predictions, {}, random_clusters(100'000)}),
            Resampling::multinomial);
  sample.weights.values[5] = 0;
  EXPECT_EQ(chosen(sample), Resampling::multinomial);
}

TEST_P(BootstrapResampling, SumsOverManyRows) {
  check_binary(binary_sample({.rows = scaled(100'000, 5000)}),
               {.metrics = Names{"roc_auc"}, .ci = plan(2, Resampling::automatic)});
}

TEST_P(BootstrapResampling, NeighbouringSeedsShareNoReplicate) {
  const Sample sample = regression_sample({.rows = 100});
  for (const Resampling resampling : both_kinds) {
    std::vector<double> all;
    for (const std::uint64_t seed : {0ULL, 1ULL, 2ULL, 1ULL << 32}) {
      Bootstrap bootstrap = plan(40, resampling);
      bootstrap.seed = seed;
      const Report report = regression(sample, {.metrics = Names{"mse"}, .ci = bootstrap});
      const std::vector<double>& values = interval_of(report.at("mse")).replicates;
      all.insert(all.end(), values.begin(), values.end());
    }
    std::ranges::sort(all);
    EXPECT_TRUE(std::ranges::adjacent_find(all) == all.end());
  }
}

TEST_P(BootstrapResampling, TheSameBitsTwiceAndOnAnyNumberOfThreads) {
  const Sample sample = binary_sample({scaled(5000, 300), Scores::heavy_ties, Weights::smooth});
  for (const Resampling resampling : both_kinds) {
    const BinaryOptions options = {.metrics = few_metrics(),
                                   .curves = {"roc"},
                                   .ci = Bootstrap{.replicates = 40, .resampling = resampling}};
    const Report first = binary(sample, options);
    expect_same(binary(sample, options), first, Match::bits);
    if (GetParam().backend != Backend::cpu) continue;
    for (const int threads : {1, 3}) {
      reset_context(threads);
      expect_same(binary(sample, options), first, Match::bits);
    }
  }
}

TEST_P(BootstrapResampling, BadPlansAreErrors) {
  const Column labels = {0, 1, 0, 1};
  const Sample sample = {labels, {0.1, 0.2, 0.3, 0.4}};
  const auto clustered = [&](const Column& ids) {
    return Sample{labels, sample.predictions, {}, ids};
  };
  expect_binary_error(sample, {.ci = Bootstrap{.replicates = 0}}, {"replicates"});
  for (const double level : {0.0, 1.0, 95.0, undefined}) {
    expect_binary_error(sample, {.ci = Bootstrap{.level = level}}, {"level"});
  }
  expect_binary_error(sample,
                      {.ci = Bootstrap{.resampling = Resampling::poisson, .stratified = true}},
                      {"stratified"});
  expect_regression_error(sample, {.ci = Bootstrap{.stratified = true}}, {"stratified"});
  expect_binary_error(clustered({{1, 2, 2, 3}, DType::int32}),
                      {.ci = Bootstrap{.stratified = true}}, {"cluster"});
  expect_binary_error(clustered({{1, 2, 3}, DType::int32}), {.ci = Bootstrap{}},
                      {"cluster", "3", "4"});
  expect_binary_error(clustered({1, 2, not_a_number, 3}), {.ci = Bootstrap{}}, {"cluster"});
}

TEST_P(BootstrapResampling, ProgressRisesOnTheCallersThread) {
  std::vector<double> fractions;
  reset_context(GetParam().threads, [&, caller = std::this_thread::get_id()](double fraction) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    fractions.push_back(fraction);
  });
  binary(binary_sample({.rows = 200}),
         {.metrics = few_metrics(), .ci = Bootstrap{.replicates = 300}});
  ASSERT_GE(fractions.size(), GetParam().shrunken ? 2U : 1U);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_GE(fractions.front(), 0);
  EXPECT_LE(fractions.back(), 1);
}

TEST_P(BootstrapResampling, AnExceptionFromProgressCancelsTheCall) {
  struct Cancelled : std::exception {};
  int calls = 0;
  reset_context(GetParam().threads, [&](double) {
    if (++calls == 1) throw Cancelled();
  });
  const Sample sample = binary_sample({.rows = 200});
  EXPECT_THROW(binary(sample, {.metrics = few_metrics(), .ci = plan(300, Resampling::poisson)}),
               Cancelled);
  EXPECT_EQ(calls, 1);
  check_binary(sample, {.metrics = few_metrics(), .ci = plan(9, Resampling::multinomial)});
}

}  // namespace
}  // namespace cumetrics::testing
