#pragma once

#include <cstdint>

namespace cumetrics::kernels {

/// Sizes at which the backends divide their work. Results do not depend on them beyond rounding,
/// and tests shrink them so that small inputs take the paths of large ones.
struct Tuning {
  /// Rows in one CPU task of a pass over the input. A chunk of sort keys stays in the L2 cache.
  std::int64_t chunk_rows = 1 << 16;
  /// Rows that the CPU sort aims to give each bucket.
  std::int64_t bucket_rows = 1 << 16;
  /// Rows from which 16-bit scores are counted in a table, not sorted. 8-bit ones need 1/256.
  std::int64_t table_rows = 1 << 16;
  /// Tiles of sorted rows whose running totals are summed in sequence.
  std::int64_t group_tiles = 256;
  /// Thread blocks for each multiprocessor in a pass over the input.
  std::int64_t blocks_per_multiprocessor = 8;
  /// A GPU sorts a range of up to this many rows in one block, when it has many such ranges.
  std::int64_t block_sort_rows = 1 << 18;
  /// Bytes in each of the two pinned buffers that uploads go through.
  std::int64_t staging_bytes = 4 << 20;
  /// Rows times replicates in one batch of a bootstrap, between reports of progress.
  std::int64_t batch_draws = 1 << 27;
  /// Bytes of small batches that an accumulator collects before it folds them; 16 times as many on
  /// a GPU.
  std::int64_t fold_bytes = 1 << 20;

  [[nodiscard]] bool prefers_table(std::int64_t rows, int score_bytes) const {
    return rows >= table_rows >> 8 * (2 - score_bytes);
  }
};

}  // namespace cumetrics::kernels
