// One thread a row. Formulas that read the row in order get it from one segmented sort.

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"
#include "kernels/cuda/sort.hpp"
#include "kernels/math/row_ranking.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// A segmented sort spends a whole block on each row, which would leave most of it idle up to here.
constexpr int few_columns = 64;

struct Matrices {
  ArrayView truth;
  ArrayView scores;
  RowFormula formula;
  RowRule rule;
};

struct Row {
  const Matrices& in;
  std::int64_t row;
  int columns;

  __device__ __forceinline__ double truth(int j) const { return value_at(in.truth.column(j), row); }
  __device__ __forceinline__ double score(int j) const {
    return value_of_key(key(j), in.rule.scores);
  }
  __device__ __forceinline__ std::uint64_t key(int j) const {
    return key_at(in.scores.column(j), in.rule.scores, row);
  }

  __device__ __forceinline__ bool complete() const {
    bool found = false;
    for (int j = 0; j < columns; ++j) found |= !in.rule.scores.numbers.contains(key(j));
    if (in.formula.kind == RowFormula::Kind::predicted_class) return !found;
    for (int j = 0; j < in.truth.columns; ++j) found |= is_nan(truth(j));
    return !found;
  }
};

__global__ void __launch_bounds__(block_threads, 1) evaluate_rows(Matrices in, double* values) {
  for (std::int64_t i = grid_index(); i < in.scores.rows; i += grid_size()) {
    const Row row{in, i, static_cast<int>(in.scores.columns)};
    values[i] = row.complete() ? evaluate(in.formula.kind, in.formula, in.rule, row) : left_out;
  }
}

__global__ void __launch_bounds__(block_threads)
    write_pairs(Matrices in, std::uint64_t* keys, std::uint64_t* truths) {
  const auto columns = static_cast<int>(in.scores.columns);
  for (std::int64_t i = grid_index(); i < in.scores.rows * columns; i += grid_size()) {
    const Row row{in, i / columns, columns};
    const auto own = static_cast<int>(i % columns);
    const std::int64_t place =
        columns > few_columns
            ? i
            : i - own + sorted_place([&](int j) { return row.key(j); }, columns, own);
    keys[place] = row.key(own);
    truths[place] = bits_as<std::uint64_t>(row.truth(own));
  }
}

__global__ void __launch_bounds__(block_threads, 1)
    evaluate_sorted(Matrices in, const std::uint64_t* keys, const std::uint64_t* truths,
                    double* values) {
  const auto columns = static_cast<int>(in.scores.columns);
  for (std::int64_t i = grid_index(); i < in.scores.rows; i += grid_size()) {
    const RankedRow row{keys + i * columns, truths + i * columns, columns};
    const double ideal = in.rule.ideal != nullptr ? in.rule.ideal[i] : 0;
    values[i] =
        Row{in, i, columns}.complete()
            ? evaluate_ranked(in.formula, row, ideal, [](int j) { return rank_discount(j); })
            : left_out;
  }
}

}  // namespace

Column CudaExecutor::row_values(const ArrayView& truth, const ArrayView& scores,
                                const RowFormula& formula, const RowRule& rule) {
  const Matrices in{truth, scores, formula, rule};
  const Buffer<double> values = device.pool.take<double>(scores.rows);
  const unsigned blocks = device.blocks_for(divide_up(scores.rows, block_threads));
  if (!formula.sorts()) {
    launch(device, evaluate_rows, blocks, in, values.get());
    return column_of(values, scores.rows, device.ordinal);
  }

  const std::int64_t elements = scores.rows * scores.columns;
  auto keys = device.pool.take<std::uint64_t>(elements);
  auto truths = device.pool.take<std::uint64_t>(elements);
  launch(device, write_pairs, device.blocks_for(divide_up(elements, block_threads)), in, keys.get(),
         truths.get());
  if (scores.columns > few_columns) {
    std::vector<std::int64_t> bounds(scores.rows + 1);
    for (std::int64_t row = 0; row <= scores.rows; ++row) bounds[row] = row * scores.columns;
    sort_ranges(device, keys, truths, bounds, 8 * size_of(scores.dtype));
  }
  launch(device, evaluate_sorted, blocks, in, keys.get(), truths.get(), values.get());
  return column_of(values, scores.rows, device.ordinal);
}

}  // namespace cumetrics::kernels::gpu
