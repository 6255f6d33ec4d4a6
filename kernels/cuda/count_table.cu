// Scores of 16 bits or fewer are counted, not sorted. A whole table does not fit in shared memory,
// so each block keeps the cells that it meets first, which tend to be the frequent ones, and adds
// the rest straight to global memory. Whole numbers add up alike in any order.

#include "kernels/cuda/count_table.hpp"

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/load.cuh"
#include "kernels/points.hpp"

namespace cumetrics::kernels::gpu {
namespace {

constexpr int thread_rows = 8;
constexpr int block_rows = block_threads * thread_rows;
/// With their owners, 48 KB.
constexpr unsigned slots = 6144;

__global__ void __launch_bounds__(block_threads, 2)
    count_rows(const BinarySegment* __restrict__ segments, ShareMap blocks, std::int64_t cells,
               unsigned long long* tables) {
  // A slot's owner is its cell plus one. A block sees far fewer than 2^32 rows.
  __shared__ unsigned owners[slots];
  __shared__ unsigned counts[slots];
  for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads) {
    owners[slot] = counts[slot] = 0;
  }
  __syncthreads();

  const Share share = blocks.holding(blockIdx.x);
  const auto& [rows, rule] = segments[share.segment];
  unsigned long long* table = tables + share.segment * cells;
  const auto count = [&](std::int64_t, const BinaryRow<std::uint32_t>& row) {
    if (!row.used()) return;
    const unsigned cell = 2 * row.key + row.positive;
    const unsigned owner = atomicCAS(&owners[cell % slots], 0U, cell + 1);
    if (owner == 0 || owner == cell + 1) {
      atomicAdd(&counts[cell % slots], 1U);
    } else {
      atomicAdd(&table[cell], 1ULL);
    }
  };
  for (std::int64_t base = std::int64_t{blockIdx.x - share.first} * block_rows; base < rows.count();
       base += std::int64_t{share.count} * block_rows) {
    for_each_binary_row<std::uint32_t, thread_rows, false>(rows, rule,
                                                           base + threadIdx.x * thread_rows, count);
  }

  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads) {
    if (owners[slot] == 0) continue;
    atomicAdd(&table[owners[slot] - 1], static_cast<unsigned long long>(counts[slot]));
  }
}

}  // namespace

Buffer<std::uint64_t> count_keys(Device& device, std::span<const BinarySegment> segments,
                                 const BinarySegment* placed) {
  const std::int64_t cells = table_cells(segments[0].rows.prediction.dtype);
  const Shares blocks = share_blocks(device, segments.size(), block_rows,
                                     [&](std::size_t s) { return segments[s].rows.count(); });
  Buffer<std::uint64_t> tables = device.zeroed<std::uint64_t>(std::ssize(segments) * cells);
  launch(device, count_rows, blocks.total, placed, blocks.map, cells,
         reinterpret_cast<unsigned long long*>(tables.get()));
  return tables;
}

}  // namespace cumetrics::kernels::gpu
