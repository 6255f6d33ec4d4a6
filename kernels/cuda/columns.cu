// Operations that write one value a row.

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/load.cuh"
#include "kernels/cuda/operations.hpp"

namespace cumetrics::kernels::gpu {
namespace {

template <class T, class Formula>
__global__ void __launch_bounds__(block_threads)
    tabulate(T* values, std::int64_t count, Formula formula) {
  for (std::int64_t row = grid_index(); row < count; row += grid_size()) {
    values[row] = formula(row, values[row]);
  }
}

/// Replaces each value by `formula(row, value)`.
template <class T, class Formula>
Column rewrite(Device& device, const Buffer<T>& values, std::int64_t count, Formula formula) {
  launch(device, tabulate<T, Formula>, device.blocks_for(divide_up(count, block_threads)),
         values.get(), count, formula);
  return column_of(values, count, device.ordinal);
}

struct OrHasNan {
  ArrayView view;

  __device__ std::uint8_t operator()(std::int64_t row, std::uint8_t found) const {
    for (std::int64_t column = 0; column < view.columns; ++column) {
      Exact value[1];
      load_values(view.column(column), row, value);
      found |= value[0].value != value[0].value;
    }
    return found;
  }
};

struct AbsoluteError {
  Rows rows;

  __device__ double operator()(std::int64_t row, double) const {
    const RegressionRows<1, true> own(rows, row, nullptr);
    return own.weights[0] > 0 ? magnitude(own.error(0)) : undefined;
  }
};

struct ClassOfRow {
  Rows rows;
  BinaryRule rule;

  __device__ std::uint8_t operator()(std::int64_t position, std::uint8_t) const {
    auto result = static_cast<std::uint8_t>(RowClass::unused);
    for_each_binary_row<std::uint64_t, 1, true>(rows, rule, position, [&](auto, const auto& row) {
      if (row.used()) result = row.positive;
    });
    return result;
  }
};

struct UnitOfPosition {
  const std::uint64_t* units;

  __device__ std::uint64_t operator()(std::int64_t, std::uint64_t position) const {
    return units[position];
  }
};

}  // namespace

Column find_incomplete(Device& device, std::span<const ArrayView> views) {
  const auto flags = device.zeroed<std::uint8_t>(views.front().rows);
  Column result;
  for (const ArrayView& view : views) result = rewrite(device, flags, view.rows, OrHasNan{view});
  return result;
}

Column absolute_errors(Device& device, const Rows& rows) {
  return rewrite(device, device.pool.take<double>(rows.count()), rows.count(), AbsoluteError{rows});
}

Column classes(Device& device, const Rows& rows, const BinaryRule& rule) {
  return rewrite(device, device.pool.take<std::uint8_t>(rows.count()), rows.count(),
                 ClassOfRow{rows, rule});
}

void renumber(Device& device, Ranking& ranking, const std::uint64_t* units) {
  rewrite(device, ranking.units, ranking.sorted.count, UnitOfPosition{units});
}

}  // namespace cumetrics::kernels::gpu
