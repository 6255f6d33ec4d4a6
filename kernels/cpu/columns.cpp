// Operations that make new columns out of old ones, element by element.

#include <algorithm>

#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/load.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// `fill(first row, rows, out)` writes `width` values for each row of a tile.
template <class T, class Fill>
Column make_column(Workers& workers, std::int64_t rows, std::int64_t width, Fill fill) {
  const Buffer<T> values = workers.pool.take<T>(rows * width);
  workers.for_each_range(rows, [&](std::int64_t begin, std::int64_t end) {
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      fill(first, count, &values[first * width]);
    });
  });
  return column_of(values, rows * width);
}

/// Works in blocks of rows by columns, so that neither memory order misses the cache on every read.
template <class T>
void gather_blocks(Workers& workers, const ArrayView& view, const std::uint64_t* order,
                   std::int64_t count, T* out) {
  constexpr std::int64_t block_rows = 256;
  const std::int64_t block_columns =
      larger<std::int64_t>(64, workers.tuning.chunk_rows / larger<std::int64_t>(1, count));
  const auto copy_blocks = [&](auto, std::int64_t begin, std::int64_t end, std::int64_t block) {
    const std::int64_t last_column = smaller(view.columns, (block + 1) * block_columns);
    const std::int64_t stride = view.stride;
    for (std::int64_t first = begin; first < end; first += block_rows) {
      const std::int64_t last = smaller(end, first + block_rows);
      for (std::int64_t column = block * block_columns; column < last_column; ++column) {
        const auto* in = static_cast<const std::byte*>(view.column(column).data);
        T* __restrict own = out + column * count;
        for (std::int64_t i = first; i < last; ++i) {
          own[i] = Elements<T>{in + (order ? static_cast<std::int64_t>(order[i]) : i) * stride}[0];
        }
      }
    }
  };
  workers.for_each_chunk(count, divide_up(view.columns, block_columns), copy_blocks);
}

}  // namespace

Column CpuExecutor::find_incomplete(std::span<const ArrayView> views) {
  const auto fill = [&](std::int64_t first, int count, std::uint8_t* flags) {
    std::fill_n(flags, count, 0);
    TileArray<double> values;
    for (const ArrayView& view : views) {
      for (std::int64_t column = 0; column < view.columns; ++column) {
        load_values(view.column(column), first, count, values);
        vectorized([=, in = values.values] {
          for (int i = 0; i < count; ++i) flags[i] |= is_nan(in[i]);
        });
      }
    }
  };
  return make_column<std::uint8_t>(workers, views.front().rows, 1, fill);
}

Column CpuExecutor::encode(const ArrayView& labels, std::span<const std::uint64_t> keys,
                           std::span<const float> codes) {
  const Codebook book{keys.data(), codes.data(), std::ssize(keys), encoding_of(labels.dtype)};
  return make_column<float>(workers, labels.rows, 1,
                            [&](std::int64_t first, int count, float* out) {
                              TileArray<std::uint64_t> own;
                              load_keys(labels, first, count, own.values);
                              for (int i = 0; i < count; ++i) out[i] = book.code_of(own[i]);
                            });
}

Column CpuExecutor::one_hot(const ArrayView& labels, std::int64_t columns, double ignore) {
  const auto fill = [&](std::int64_t first, int count, std::int8_t* out) {
    TileArray<double> values;
    load_values(labels, first, count, values);
    vectorized([=, label = values.values, width = static_cast<int>(columns)] {
      for (int i = 0; i < count; ++i) {
        const double own = label[i];
        for (int j = 0; j < width; ++j) out[i * columns + j] = kernels::one_hot(own, j, ignore);
      }
    });
  };
  return make_column<std::int8_t>(workers, labels.rows, columns, fill);
}

Column CpuExecutor::group_scores(const ArrayView& groups, std::uint64_t first_group,
                                 const ArrayView& scores) {
  const auto fill = [&](std::int64_t first, int count, std::uint64_t* out) {
    TileArray<std::uint64_t> group_keys;
    TileArray<std::uint64_t> score_keys;
    load_keys(groups, first, count, group_keys.values);
    load_keys(scores, first, count, score_keys.values);
    tabulate(out, count, [=, group = group_keys.values, score = score_keys.values](int i) {
      return grouped_score(group[i] - first_group, score[i]);
    });
  };
  return make_column<std::uint64_t>(workers, groups.rows, 1, fill);
}

Column CpuExecutor::gather(const ArrayView& view, const std::uint64_t* order, std::int64_t count) {
  const Buffer<std::byte> bytes =
      workers.pool.take<std::byte>(count * view.columns * size_of(view.dtype));
  with_element_of(view.dtype, [&]<class T>(T) {
    gather_blocks(workers, view, order, count, reinterpret_cast<T*>(bytes.get()));
  });
  return matrix_of(bytes, view, count);
}

}  // namespace cumetrics::kernels::cpu
