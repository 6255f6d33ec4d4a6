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
template <class T, class Combine = Merge>
__device__ __forceinline__ T reduce_block(const T& value, Combine combine = {}) {
  using Reduce = cub::BlockReduce<T, block_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const T result = Reduce(storage).Reduce(value, combine);
  __syncthreads();
  return result;
}

template <class T>
__global__ void __launch_bounds__(block_threads)
    merge_columns(const T* table, std::int64_t rows, T* merged) {
  T own{};
  for (std::int64_t row = threadIdx.x; row < rows; row += block_threads) {
    own = Merge()(own, table[row * gridDim.x + blockIdx.x]);
  }
  own = reduce_block(own);
  if (threadIdx.x == 0) merged[blockIdx.x] = own;
}

/// Merges the rows of a table with `width` entries a row.
template <class T>
Buffer<T> merge_rows(Device& device, const Buffer<T>& table, std::int64_t rows,
                     std::int64_t width) {
  if (rows == 1) return table;
  Buffer<T> merged = device.pool.take<T>(width);
  launch(device, merge_columns<T>, width, table.get(), rows, merged.get());
  return merged;
}

}  // namespace
}  // namespace cumetrics::kernels::gpu
