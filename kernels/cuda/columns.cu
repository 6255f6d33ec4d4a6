// Operations that write one value a row.

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"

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
      const double value = value_at(view.column(column), row);
      found |= is_nan(value);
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

struct Code {
  ArrayView labels;
  Codebook book;

  __device__ float operator()(std::int64_t row, float) const {
    return book.code_of(key_at(labels, book.labels, row));
  }
};

struct OneHot {
  ArrayView labels;
  std::int64_t columns;
  double ignore;

  __device__ std::int8_t operator()(std::int64_t element, std::int8_t) const {
    return one_hot(value_at(labels, element / columns), static_cast<double>(element % columns),
                   ignore);
  }
};

struct GroupedScore {
  ArrayView groups;
  Encoding group_encoding;
  std::uint64_t first_group;
  ArrayView scores;
  Encoding score_encoding;

  __device__ std::uint64_t operator()(std::int64_t row, std::uint64_t) const {
    return grouped_score(key_at(groups, group_encoding, row) - first_group,
                         key_at(scores, score_encoding, row));
  }
};

template <class T>
struct Gathered {
  ArrayView view;
  const std::uint64_t* order;
  std::int64_t count;

  __device__ T operator()(std::int64_t element, T) const {
    const std::int64_t i = element % count;
    const std::int64_t row = order != nullptr ? static_cast<std::int64_t>(order[i]) : i;
    return *static_cast<const T*>(view.column(element / count).range(row, row + 1).data);
  }
};

}  // namespace

Column CudaExecutor::encode(const ArrayView& labels, std::span<const std::uint64_t> keys,
                            std::span<const float> codes) {
  const auto placed_keys = device.upload(keys);
  const auto placed_codes = device.upload(codes);
  const Codebook book{placed_keys.get(), placed_codes.get(), std::ssize(keys),
                      encoding_of(labels.dtype)};
  return rewrite(device, device.pool.take<float>(labels.rows), labels.rows, Code{labels, book});
}

Column CudaExecutor::one_hot(const ArrayView& labels, std::int64_t columns, double ignore) {
  const std::int64_t count = labels.rows * columns;
  return rewrite(device, device.pool.take<std::int8_t>(count), count,
                 OneHot{labels, columns, ignore});
}

Column CudaExecutor::group_scores(const ArrayView& groups, std::uint64_t first_group,
                                  const ArrayView& scores) {
  return rewrite(device, device.pool.take<std::uint64_t>(groups.rows), groups.rows,
                 GroupedScore{groups, encoding_of(groups.dtype), first_group, scores,
                              encoding_of(scores.dtype)});
}

Column CudaExecutor::gather(const ArrayView& view, const std::uint64_t* order, std::int64_t count) {
  const std::int64_t elements = count * view.columns;
  const Buffer<std::byte> bytes = device.pool.take<std::byte>(elements * size_of(view.dtype));
  with_element_of(view.dtype, [&](auto element) {
    using T = decltype(element);
    rewrite(device, std::reinterpret_pointer_cast<T[]>(bytes), elements,
            Gathered<T>{view, order, count});
  });
  return matrix_of(bytes, view, count);
}

Column CudaExecutor::find_incomplete(std::span<const ArrayView> views) {
  const auto flags = device.zeroed<std::uint8_t>(views.front().rows);
  Column result;
  for (const ArrayView& view : views) result = rewrite(device, flags, view.rows, OrHasNan{view});
  return result;
}

Column CudaExecutor::absolute_errors(const Rows& rows) {
  return rewrite(device, device.pool.take<double>(rows.count()), rows.count(), AbsoluteError{rows});
}

Column CudaExecutor::classes(const Rows& rows, const BinaryRule& rule) {
  return rewrite(device, device.pool.take<std::uint8_t>(rows.count()), rows.count(),
                 ClassOfRow{rows, rule});
}

void CudaExecutor::renumber(Ranking& ranking, const std::uint64_t* units) {
  rewrite(device, ranking.units, ranking.sorted.count, UnitOfPosition{units});
}

}  // namespace cumetrics::kernels::gpu
