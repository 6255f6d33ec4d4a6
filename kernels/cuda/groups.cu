#include "kernels/cuda/draws.cuh"
#include "kernels/cuda/executor.hpp"

namespace cumetrics::kernels::gpu {
namespace {

using Sorted = SortedRows<std::uint64_t>;

constexpr int thread_rows = 32;
constexpr int block_rows = block_threads * thread_rows;

/// Walks merge only in order, so a block takes one tile and a thread consecutive rows.
__global__ void __launch_bounds__(block_threads, 1)
    walk_tiles(const Sorted* segments, ShareMap tiles, GroupWalk* by_tile) {
  const Share share = tiles.holding(blockIdx.x);
  const Sorted sorted = segments[share.segment];
  const std::int64_t first =
      (grid_index() - std::int64_t{share.first} * block_threads) * thread_rows;
  GroupWalk walk;
  for (std::int64_t row = first; row < smaller(sorted.count, first + thread_rows); ++row) {
    walk.append(sorted.key(row), sorted.counts(row), 1);
  }
  walk = reduce_block(walk);
  if (threadIdx.x == 0) by_tile[blockIdx.x] = walk;
}

struct StagedRow {
  std::uint64_t key;
  Counts weight;
};

__global__ void __launch_bounds__(replicate_threads)
    walk_replicates(Sorted sorted, const std::uint64_t* units, Draws draws, Segments segments,
                    GroupWalk* by_segment) {
  StagedRow* tile = staged_rows<StagedRow>();
  GroupWalk walk;
  const auto stage = [&](std::int64_t row) {
    if (row < sorted.count) tile[threadIdx.x] = {sorted.key(row), sorted.counts(row)};
  };
  for_each_tile(segments, draws, units, stage, [&](int size, auto draw) {
    for (int i = 0; i < size; ++i) walk.append(tile[i].key, tile[i].weight, draw(i));
  });
  if (own_replicate() < draws.count) by_segment[blockIdx.x * draws.count + own_replicate()] = walk;
}

std::vector<GroupSums> finished(const std::vector<GroupWalk>& walks) {
  std::vector<GroupSums> sums;
  sums.reserve(walks.size());
  for (const GroupWalk& walk : walks) sums.push_back(walk.finish());
  return sums;
}

}  // namespace

std::vector<GroupSums> CudaExecutor::sum_groups(std::span<const Sorted> segments) {
  if (segments.empty()) return {};
  const Shares tiles(device, segments.size(), [&](std::size_t s) {
    return larger<std::int64_t>(1, divide_up(segments[s].count, block_rows));
  });
  const Buffer<Sorted> table = device.upload(segments);
  const auto by_tile = device.pool.take<GroupWalk>(tiles.total);
  launch(device, walk_tiles, tiles.total, table.get(), tiles.map, by_tile.get());
  return finished(device.fetch(merge_blocks(device, by_tile, tiles), std::ssize(segments)));
}

std::vector<GroupSums> CudaExecutor::resample_groups(const Ranking& ranking, const Draws& draws) {
  const Segments segments(device, ranking.sorted.count, draws);
  const auto table = device.pool.take<GroupWalk>(segments.count * draws.count);
  launch<replicate_threads>(device, walk_replicates, segments.grid(), ranking.sorted,
                            ranking.units.get(), draws, segments, table.get());
  return finished(fetch_merged(device, table, segments, draws.count));
}

}  // namespace cumetrics::kernels::gpu
