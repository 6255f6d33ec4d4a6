#pragma once

#include "kernels/cuda/block.cuh"
#include "kernels/math/draws.hpp"

// A bootstrap block has one thread a replicate and walks one segment of the rows, a tile at a time.
// Each thread first stages one row, with its draws for all the block's replicates; then each reads
// the whole tile from shared memory. So a row is read, and Philox run, once for many replicates.
namespace cumetrics::kernels::gpu {
namespace {

constexpr int replicate_threads = 128;

/// The grid of a batch: x is the segment, and y the group of replicates.
struct Segments {
  std::int64_t rows;
  std::int64_t count;
  std::int64_t size;
  unsigned groups;

  Segments(const Device& device, std::int64_t all_rows, const Draws& draws,
           std::int64_t most = 1 << 20)
      : rows(all_rows), groups(divide_up(draws.count, replicate_threads)) {
    const std::int64_t tiles = divide_up(rows, replicate_threads);
    size = divide_up(tiles, smaller(most, divide_up(device.blocks_for(tiles * groups), groups))) *
           replicate_threads;
    count = divide_up(rows, size);
  }

  dim3 grid(std::int64_t depth = 1) const { return dim3(count, groups, depth); }
};

/// This thread's replicate within the batch; it may be past the end.
__device__ __forceinline__ std::int64_t own_replicate() {
  return std::int64_t{blockIdx.y} * replicate_threads + threadIdx.x;
}

/// For each tile of the block's segment, calls `stage(row)` in every thread, for its own row even
/// past the end, and then `consume(rows in the tile, draw)` in those that have a replicate.
/// `draw(i)` is the replicate's draw of the tile's row i, and zero past the end.
template <class Stage, class Consume>
__device__ __forceinline__ void for_each_tile(const Segments& segments, const Draws& draws,
                                              const std::uint64_t* units, Stage stage,
                                              Consume consume) {
  constexpr int octets = replicate_threads / 8;
  // The padding puts the four octets that a warp reads in different banks.
  __shared__ std::uint64_t words[octets][replicate_threads + 1];
  const std::int64_t first_octet = std::int64_t{blockIdx.y} * octets;
  const auto own_octets =
      static_cast<int>(smaller<std::int64_t>(octets, draws.count / 8 - first_octet));
  const auto* own_bytes =
      reinterpret_cast<const std::uint8_t*>(words[threadIdx.x / 8]) + threadIdx.x % 8;

  const std::int64_t end = smaller(segments.rows, (blockIdx.x + 1) * segments.size);
  for (std::int64_t first = blockIdx.x * segments.size; first < end; first += replicate_threads) {
    const std::int64_t row = first + threadIdx.x;
    const std::uint64_t unit = row < end && units != nullptr ? units[row] : row;
    stage(row);
    for (int octet = 0; octet < own_octets; ++octet) {
      words[octet][threadIdx.x] = row < end ? draws.word(unit, first_octet + octet) : 0;
    }
    __syncthreads();
    if (own_replicate() < draws.count) {
      consume(static_cast<int>(smaller<std::int64_t>(replicate_threads, end - first)),
              [=](int i) { return static_cast<double>(own_bytes[8 * i]); });
    }
    __syncthreads();
  }
}

/// Shared memory for one `T` a row of the tile; `__shared__` cannot run T's initialisers.
template <class T>
__device__ __forceinline__ T* staged_rows() {
  static_assert(alignof(T) <= alignof(double));
  __shared__ double storage[replicate_threads * ((sizeof(T) + 7) / 8)];
  return reinterpret_cast<T*>(storage);
}

/// One thread a column: a bootstrap's tables are wide and short.
template <class T>
__global__ void __launch_bounds__(block_threads)
    merge_segments(T* table, std::int64_t segments, std::int64_t width) {
  const std::int64_t column = grid_index();
  if (column >= width) return;
  T merged = table[column];
  for (std::int64_t s = 1; s < segments; ++s) merged = Merge()(merged, table[s * width + column]);
  table[column] = merged;
}

template <class T>
std::vector<T> fetch_merged(Device& device, const Buffer<T>& table, const Segments& segments,
                            std::int64_t width) {
  launch(device, merge_segments<T>, divide_up(width, block_threads), table.get(), segments.count,
         width);
  return device.fetch(table, width);
}

}  // namespace
}  // namespace cumetrics::kernels::gpu
