// Integer keys in a narrow range, as slices nearly always have, are ordered by a counting sort.

#include <utility>

#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/load.hpp"

namespace cumetrics::kernels::cpu {
namespace {

constexpr std::uint64_t most_counted_keys = 1 << 16;

/// Calls `body(row, key)`.
template <class Body>
void for_each_key(const ArrayView& view, std::int64_t begin, std::int64_t end, Body body) {
  TileArray<std::uint64_t> keys;
  for_each_tile(begin, end, [&](std::int64_t first, int count) {
    load_keys(view, first, count, keys.values);
    for (int i = 0; i < count; ++i) body(first + i, keys[i]);
  });
}

}  // namespace

// A key's rows are spread over the whole input, so gathering one key after another would miss the
// cache on every row. They ascend, though, so the same fraction of each key's rows lie close
// together.
Column CpuExecutor::arrange(const ArrayView& view, const Partition& partition) {
  const std::vector<std::int64_t>& starts = partition.starts;
  const std::int64_t count = starts.back();
  const std::int64_t bands = smaller(workers.chunks(count), count / 16 / std::ssize(starts));
  if (bands < 2 || view.columns > 1) return Executor::arrange(view, partition);
  const Buffer<std::byte> bytes = workers.pool.take<std::byte>(count * size_of(view.dtype));
  with_element_of(view.dtype, [&]<class T>(T) {
    workers.for_each(bands, [&](std::int64_t band) {
      T* __restrict out = reinterpret_cast<T*>(bytes.get());
      const auto* in = static_cast<const std::byte*>(view.data);
      const auto* order = reinterpret_cast<const std::int64_t*>(partition.order.get());
      const std::int64_t stride = view.stride;
      for (std::size_t key = 1; key < starts.size(); ++key) {
        const std::int64_t size = starts[key] - starts[key - 1];
        const std::int64_t end = starts[key - 1] + size * (band + 1) / bands;
        for (std::int64_t i = starts[key - 1] + size * band / bands; i < end; ++i) {
          out[i] = Elements<T>{in + order[i] * stride}[0];
        }
      }
    });
  });
  return matrix_of(bytes, view, count);
}

Partition CpuExecutor::partition(const ArrayView& keys, bool drop_nan) {
  if (encoding_of(keys.dtype).kind == Encoding::Kind::floating)
    return Executor::partition(keys, drop_nan);
  const Range<std::uint64_t> range = rank(keys, drop_nan, {}).tally.score_keys;
  if (range.empty() || range.high - range.low >= most_counted_keys) {
    return Executor::partition(keys, drop_nan);
  }

  const auto width = static_cast<std::int64_t>(range.high - range.low + 1);
  // The padding keeps the tasks' counters on different cache lines.
  const std::int64_t stride = width + 8;
  const std::int64_t tasks = workers.tasks_for(keys.rows, 8 * stride);
  std::vector<std::int64_t> cursors(tasks * stride);
  workers.for_each_share(keys.rows, tasks, [&](auto task, auto begin, auto end) {
    for_each_key(
        keys, begin, end,
        [own = &cursors[task * stride], low = range.low](auto, auto key) { ++own[key - low]; });
  });

  Partition result{.order = workers.pool.take<std::uint64_t>(keys.rows)};
  std::int64_t next = 0;
  for (std::int64_t key = 0; key < width; ++key) {
    for (std::int64_t task = 0; task < tasks; ++task) {
      next += std::exchange(cursors[task * stride + key], next);
    }
    if (next > result.starts.back()) result.starts.push_back(next);
  }
  workers.for_each_share(keys.rows, tasks, [&](auto task, auto begin, auto end) {
    for_each_key(keys, begin, end,
                 [own = &cursors[task * stride], low = range.low, order = result.order.get()](
                     auto row, auto key) { order[own[key - low]++] = row; });
  });
  return result;
}

}  // namespace cumetrics::kernels::cpu
