#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/device.hpp"
#include "kernels/cuda/launch.cuh"

// Launching blocks and reducing across them. Nothing here adds floating-point values atomically or
// in an order that depends on timing, so a call gives the same bits every time.
namespace cumetrics::kernels::gpu {
namespace {

constexpr int block_threads = 256;
constexpr int warp_threads = 32;
[[maybe_unused]] constexpr unsigned whole_warp = 0xffffffff;

template <int Threads = block_threads, class... Parameters, class... Arguments>
void launch(Device& device, void (*kernel)(Parameters...), dim3 grid, Arguments... arguments) {
  check(cuda_backend::launch(kernel, grid, Threads, 0, device.stream, arguments...),
        "launching a kernel");
}

/// A thread's first index in a grid-stride loop, and the loop's step.
__device__ __forceinline__ std::int64_t grid_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ std::int64_t grid_size() { return std::int64_t{gridDim.x} * blockDim.x; }

struct Merge {
  __device__ double operator()(double a, double b) const { return a + b; }

  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return merge(a, b);
  }
};

/// The result is valid in thread 0. Every thread must call this, and may call it again at once.
template <class T, class Combine = Merge, int Threads = block_threads>
__device__ __forceinline__ T reduce_block(const T& value, Combine combine = {}) {
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  const T result = Reduce(storage).Reduce(value, combine);
  __syncthreads();
  return result;
}

/// What a segment has of a grid: blocks, tiles or groups, from `first`.
struct Share {
  int segment;
  int first;
  int count;
};

/// The segments' shares, one after another.
struct ShareMap {
  /// One entry a segment, and the total.
  const int* starts;
  int segments;

  __device__ __forceinline__ Share at(int segment) const {
    return {segment, starts[segment], starts[segment + 1] - starts[segment]};
  }
  __device__ __forceinline__ Share holding(int index) const {
    return at(static_cast<int>(last_at_most(starts, segments, index)));
  }
};

class Shares {
 public:
  /// `size(segment)` is at least 1.
  template <class Size>
  Shares(Device& device, std::size_t segments, Size size) {
    std::vector<int> starts = {0};
    for (std::size_t s = 0; s < segments; ++s)
      starts.push_back(starts.back() + static_cast<int>(size(s)));
    total = starts.back();
    memory_ = device.upload(std::span<const int>(starts));
    map = {memory_.get(), static_cast<int>(segments)};
  }

  ShareMap map;
  int total;

 private:
  Buffer<int> memory_;
};

/// Blocks for one pass over a batch: at least one a segment, and otherwise by their rows.
template <class Rows>
Shares share_blocks(Device& device, std::size_t segments, int block_rows, Rows rows_of) {
  std::int64_t tiles = 0;
  for (std::size_t s = 0; s < segments; ++s) tiles += divide_up(rows_of(s), block_rows);
  const std::int64_t block_tiles =
      larger<std::int64_t>(1, divide_up(tiles, device.blocks_for(tiles)));
  return {device, segments, [&](std::size_t s) {
            return larger<std::int64_t>(1, divide_up(rows_of(s), block_tiles * block_rows));
          }};
}

/// Merges `values[0]`, `values[stride]` and so on, in order. The result is valid in thread 0.
template <class T>
__device__ __forceinline__ T merge_in_order(const T* values, int count, std::int64_t stride = 1) {
  const auto each = static_cast<int>(divide_up(count, block_threads));
  T own{};
  for (int i = threadIdx.x * each; i < smaller<int>(count, (threadIdx.x + 1) * each); ++i) {
    own = Merge()(own, values[i * stride]);
  }
  return reduce_block(own);
}

template <class T>
__global__ void __launch_bounds__(block_threads, 1)
    merge_entries(const T* by_block, ShareMap blocks, int width, T* merged) {
  const Share share = blocks.at(blockIdx.x / width);
  const T all = merge_in_order(by_block + std::int64_t{share.first} * width + blockIdx.x % width,
                               share.count, width);
  if (threadIdx.x == 0) merged[blockIdx.x] = all;
}

/// From `width` entries for each block to `width` for each segment.
template <class T>
Buffer<T> merge_blocks(Device& device, const Buffer<T>& by_block, const Shares& blocks,
                       int width = 1) {
  if (blocks.total == blocks.map.segments) return by_block;
  const std::int64_t entries = std::int64_t{blocks.map.segments} * width;
  Buffer<T> merged = device.pool.take<T>(entries);
  launch(device, merge_entries<T>, entries, by_block.get(), blocks.map, width, merged.get());
  return merged;
}

}  // namespace
}  // namespace cumetrics::kernels::gpu
