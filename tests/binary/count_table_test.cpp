#include "host/core/engine.hpp"
#include "support/fixture.hpp"

namespace cumetrics::testing {
namespace {

CUMETRICS_BACKEND_SUITE(BinaryCountTable);

const BinaryOptions curves = {.metrics = ranking_metrics(), .curves = {"roc", "pr", "counts"}};

/// Scores over the dtype's whole range, with its extremes.
Sample spread_sample(std::size_t rows, DType dtype) {
  if (is_floating(dtype)) return binary_sample({rows, Scores::infinities, Weights::none, dtype});
  Sample sample = binary_sample({rows});
  for (Real& score : sample.predictions.values) {
    score = lowest(dtype) + (1.2L * score - 0.1L) * (highest(dtype) - lowest(dtype));
  }
  sample.predictions = sample.predictions.as(dtype);
  return sample;
}

TEST_P(BinaryCountTable, EqualsTheReferenceForEveryShortDtype) {
  context().engine().tuning.table_rows = 1;
  for (const DType dtype : all_dtypes) {
    if (size_of(dtype) > 2) continue;
    SCOPED_TRACE(name_of(dtype));
    check_binary(spread_sample(scaled(5000, 2100), dtype), curves);
  }
}

TEST_P(BinaryCountTable, LeavesRowsOutOfEachSlice) {
  context().engine().tuning.table_rows = 1;
  Sample sample = spread_sample(900, DType::float16);
  sample.by = uneven_keys(900, sequence(3));
  sample.predictions.layout = Layout::reversed;
  for (std::size_t row = 0; row < 900; row += 9) {
    sample.truth.values[row] = 7;
    sample.predictions.values[row + 1] = not_a_number;
  }
  BinaryOptions options = curves;
  options.ignore = 7;
  options.missing = Missing::drop;
  check_binary(sample, options);
}

}  // namespace
}  // namespace cumetrics::testing
