#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/math/portable.hpp"
#include "kernels/pool.hpp"
#include "kernels/tuning.hpp"

namespace cumetrics::kernels::cpu {

/// The threads and the scratch memory that every CPU operation works with.
class Workers {
 public:
  Workers(int threads, const Tuning& sizes);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Runs `body(task)` for each of `tasks`. A single task runs without waking a thread.
  void for_each(std::int64_t tasks, const std::function<void(std::int64_t)>& body);

  [[nodiscard]] std::int64_t chunks(std::int64_t rows) const {
    return divide_up(rows, tuning.chunk_rows);
  }

  /// Runs `body(chunk, begin, end)` over `rows`, `repeats` times for each chunk with the repeat's
  /// number as a fourth argument. The chunks do not depend on the number of threads.
  template <class Body>
  void for_each_chunk(std::int64_t rows, std::int64_t repeats, Body body) {
    for_each(chunks(rows) * repeats, [&](std::int64_t task) {
      const std::int64_t chunk = task / repeats;
      const std::int64_t begin = chunk * tuning.chunk_rows;
      body(chunk, begin, smaller(rows, begin + tuning.chunk_rows), task % repeats);
    });
  }

  /// Runs `body(begin, end)` over `rows`.
  template <class Body>
  void for_each_range(std::int64_t rows, Body body) {
    for_each_chunk(rows, 1, [&](auto, auto begin, auto end, auto) { body(begin, end); });
  }

  /// Runs `body(task, begin, end)` over `tasks` equal ranges of `rows`.
  template <class Body>
  void for_each_share(std::int64_t rows, std::int64_t tasks, Body body) {
    const std::int64_t share = divide_up(rows, tasks);
    for_each(tasks, [&](std::int64_t task) {
      body(task, smaller(rows, task * share), smaller(rows, (task + 1) * share));
    });
  }

  /// How many tasks may each fill a table, so that clearing and merging the tables costs less than
  /// reading the rows. It does not depend on the number of threads.
  [[nodiscard]] std::int64_t tasks_for(std::int64_t rows, std::int64_t table_bytes) const {
    const std::int64_t affordable = smaller<std::int64_t>(4 * rows, 16 << 20) / table_bytes;
    return larger<std::int64_t>(1, smaller(smaller<std::int64_t>(chunks(rows), 32), affordable));
  }

  /// Runs `body(index)` for each segment, which may divide its own work further. A batch with few
  /// rows in all stays on this thread.
  template <class Segments, class Size, class Body>
  void for_each_segment(const Segments& segments, Size rows_of, Body body) {
    std::int64_t rows = 0;
    for (const auto& segment : segments) rows += rows_of(segment) + segment_overhead_rows;
    if (segments.size() > 1 && rows > tuning.chunk_rows)
      return for_each(std::ssize(segments), body);
    for (std::int64_t index = 0; index < std::ssize(segments); ++index) body(index);
  }

  const Tuning& tuning;
  Pool pool{host_memory()};

 private:
  /// A segment costs about as much to start as these take to read.
  static constexpr std::int64_t segment_overhead_rows = 512;

  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
};

int available_threads();

/// Merges `part(0)` to `part(count - 1)` as a balanced tree, so that rounding grows with the
/// logarithm of `count`. `count` is at least 1.
template <class Part, class Merge>
auto merge_pairwise(std::int64_t count, const Part& part, const Merge& merge,
                    std::int64_t first = 0) -> std::remove_cvref_t<decltype(part(0))> {
  if (count == 1) return part(first);
  return merge(merge_pairwise(count / 2, part, merge, first),
               merge_pairwise(count - count / 2, part, merge, first + count / 2));
}

/// Merges the rows of a table with `width` entries a row; without rows, the entries are empty.
template <class T, class Merge>
std::vector<T> merge_rows(std::vector<T> table, std::int64_t width, const Merge& merge) {
  const std::int64_t rows = width > 0 ? std::ssize(table) / width : 0;
  for (std::int64_t column = 0; rows > 1 && column < width; ++column) {
    table[column] = merge_pairwise(
        rows, [&](std::int64_t row) { return table[row * width + column]; }, merge);
  }
  table.resize(width);
  return table;
}

inline constexpr auto merge_statistics = [](const auto& a, const auto& b) { return merge(a, b); };

}  // namespace cumetrics::kernels::cpu
