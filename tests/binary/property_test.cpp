#include <algorithm>
#include <cmath>

#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryProperty);

BinaryOptions everything(Scores scores = Scores::smooth) {
  return {
      .metrics = binary_metrics(), .curves = {"roc", "pr", "det"}, .logits = are_logits(scores)};
}

/// Values from the whole range of the dtype, with both ends and many ties among them.
Column spanning(DType dtype, std::size_t rows) {
  Random random(rows);
  const int widest = std::ilogb(highest(dtype)) + 1;
  const int narrowest = is_floating(dtype) ? -widest - 10 : 0;
  std::vector<Real> values(rows);
  for (Real& value : values) {
    const int exponent = narrowest + static_cast<int>(random.below(widest - narrowest + 1));
    value = std::ldexp(2 * random.uniform() - 1, exponent);
  }
  values.front() = lowest(dtype);
  values.back() = highest(dtype);
  return {values, dtype};
}

TEST_P(BinaryProperty, SizesAroundTileBoundaries) {
  for (const std::size_t rows : boundary_sizes()) {
    SCOPED_TRACE(rows);
    check_binary(binary_sample({.rows = rows, .seed = rows}), everything());
    check_binary(binary_sample({rows, Scores::heavy_ties, Weights::smooth, DType::float64, rows}),
                 everything());
  }
}

TEST_P(BinaryProperty, EveryDistribution) {
  for (std::uint64_t seed = 0; const Scores scores : all_scores) {
    SCOPED_TRACE(name_of(scores));
    const std::size_t rows =
        scores == Scores::long_ties ? scaled(20'000, 7000) : scaled(5000, 1100);
    const std::array dtypes = {DType::float32, DType::float64};
    for (std::size_t i = 0; i < scaled(4, 2); ++i) {
      const BinaryRecipe recipe = {rows, scores, i % 2 == 0 ? Weights::none : Weights::some_zero,
                                   dtypes.at((i + 1) / 2 % 2), ++seed};
      SCOPED_TRACE(name_of(recipe.weights) + ", " + name_of(recipe.dtype));
      check_binary(binary_sample(recipe), everything(scores));
    }
  }
}

TEST_P(BinaryProperty, EveryKindOfWeight) {
  for (std::uint64_t seed = 100; const Weights weights : all_weights) {
    for (const Scores scores : {Scores::smooth, Scores::heavy_ties}) {
      SCOPED_TRACE(name_of(weights) + ", " + name_of(scores));
      check_binary(binary_sample({scaled(3000, 600), scores, weights, DType::float32, ++seed}),
                   everything());
    }
  }
}

TEST_P(BinaryProperty, SeveralChunks) {
  const BinaryOptions options = {
      .metrics = Names{"mcc", "brier", "roc_auc", "average_precision", "eer", "best_f1", "youden"},
      .curves = {"pr"}};
  const std::size_t rows = scaled(140'001, 6001);
  for (const BinaryRecipe& recipe : {BinaryRecipe{rows}, BinaryRecipe{rows, Scores::crowded},
                                     BinaryRecipe{rows, Scores::long_ties, Weights::tenths}}) {
    SCOPED_TRACE(name_of(recipe.scores));
    check_binary(binary_sample(recipe), options);
  }
}

TEST_P(BinaryProperty, AMetricAloneEqualsItInCompany) {
  for (const Weights weights : {Weights::none, Weights::smooth}) {
    const Sample sample = binary_sample({.rows = scaled(2500, 150), .weights = weights});
    Names names = ranking_metrics();
    names.insert(names.end(), {"f1", "log_loss", "brier", "calibration_ratio", "ece"});
    for (const std::string& name : names) check_binary(sample, {.metrics = Names{name}});
    check_binary(sample, {.metrics = Names{}, .curves = {"det"}});
  }
}

TEST_P(BinaryProperty, EveryDtypeOfScores) {
  Names metrics = ranking_metrics();
  metrics.insert(metrics.end(), {"tp", "fp"});
  for (const DType dtype : all_dtypes) {
    SCOPED_TRACE(name_of(dtype));
    for (const Weights weights : {Weights::none, Weights::smooth}) {
      Sample sample = binary_sample({.rows = scaled(2500, 300), .weights = weights});
      sample.predictions = spanning(dtype, sample.truth.rows());
      check_binary(sample,
                   {.metrics = metrics, .curves = {"roc"}, .threshold = sample.predictions.at(5)});
    }
    Sample sample = binary_sample({.rows = 100, .dtype = dtype});
    check_binary(sample, everything());
  }
}

TEST_P(BinaryProperty, MoreRowsThanBitPatterns) {
  for (const DType dtype : {DType::int8, DType::float16}) {
    SCOPED_TRACE(name_of(dtype));
    Sample sample = binary_sample({.rows = scaled(dtype == DType::int8 ? 20'000 : 270'000, 3000)});
    sample.predictions = spanning(dtype, sample.truth.rows());
    check_binary(sample,
                 {.metrics = Names{"roc_auc", "average_precision", "eer"}, .curves = {"roc"}});
  }
}

TEST_P(BinaryProperty, EveryDtypeOfLabelsAndWeights) {
  for (const DType dtype : all_dtypes) {
    SCOPED_TRACE(name_of(dtype));
    Sample sample = binary_sample({.rows = 300});
    sample.truth = sample.truth.as(dtype);
    check_binary(sample);
    if (lowest(dtype) < 0) std::ranges::replace(sample.truth.values, 0.0L, -1.0L);
    sample.weights = random_weights(300, Weights::smooth).as(dtype);
    if (!is_floating(dtype)) sample.weights.values[7] = highest(dtype);
    check_binary(sample, {.metrics = Names{"tp", "tn", "roc_auc", "brier"}});
  }
}

TEST_P(BinaryProperty, EveryLayout) {
  for (const Layout layout : strided_layouts) {
    SCOPED_TRACE(static_cast<int>(layout));
    for (const Weights weights : {Weights::none, Weights::smooth}) {
      const DType dtype = weights == Weights::none ? DType::float32 : DType::bfloat16;
      Sample sample = binary_sample({scaled(2500, 1100), Scores::smooth, weights, dtype});
      sample.truth.layout = sample.predictions.layout = sample.weights.layout = layout;
      check_binary(sample, everything());
    }
  }
}

TEST_P(BinaryProperty, StridesOfZero) {
  Sample sample = binary_sample({1100, Scores::all_equal, Weights::tenths});
  sample.predictions.layout = sample.weights.layout = Layout::broadcast;
  check_binary(sample, everything());
}

TEST_P(BinaryProperty, RowOrderChangesNothing) {
  const Sample sample =
      binary_sample({scaled(5000, 1100), Scores::heavy_ties, Weights::huge_range});
  expect_same(binary(shuffled(sample), everything()), binary(sample, everything()),
              Match::rounding);
}

TEST_P(BinaryProperty, TheSameBitsTwiceAndOnAnyNumberOfThreads) {
  for (const Weights weights : {Weights::none, Weights::smooth}) {
    const Sample sample = binary_sample({scaled(140'000, 2500), Scores::crowded, weights});
    const Report first = binary(sample, everything());
    expect_same(binary(sample, everything()), first, Match::bits);
    if (GetParam().backend != Backend::cpu) continue;
    for (const int threads : {1, 3}) {
      reset_context(threads);
      expect_same(binary(sample, everything()), first, Match::bits);
    }
  }
}

}  // namespace
}  // namespace cumetrics::testing
