// Counts of pairs of labels. Whole numbers add up alike in any order, so unweighted rows use
// atomics. Weights would not, so each warp, or each replicate's thread, has a table to itself in
// global memory.

#include "kernels/cuda/draws.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"

namespace cumetrics::kernels::gpu {
namespace {

/// The tables of one pass stay within this, or within one table a segment.
constexpr std::int64_t table_bytes = 128 << 20;

struct WeightedCells {
  CellRow cells;
  double weight;
};

/// Rows past the end get the spare cell.
__device__ __forceinline__ WeightedCells load_cells(const Rows& rows, const CellRule& rule,
                                                    std::int64_t row, CellTally& tally) {
  if (row >= rows.count()) return {{rule.spare_cell(), rule.spare_cell(), 0}, 0};
  const RowExtras<1, true> extras(rows, row);
  return {screen_cells(rule, value_at(rows.truth, row), value_at(rows.prediction, row),
                       extras.weight[0], extras.incomplete[0], rows.drop_nan, tally),
          extras.weight[0]};
}

constexpr int thread_rows = 4;
/// 44 KB, which holds the full table of 105 classes.
constexpr int shared_cells = 11 << 10;

/// The first cells are counted in shared memory, and any others straight in `tables`.
__global__ void __launch_bounds__(block_threads, 2)
    count_unweighted(const Rows* __restrict__ segments, ShareMap blocks, CellRule rule,
                     Faults* faults, CellTally* tallies, double* tables) {
  __shared__ unsigned counts[shared_cells];
  const int kept = smaller(shared_cells, rule.spare_cell());
  for (int cell = threadIdx.x; cell < kept; cell += block_threads) counts[cell] = 0;
  __syncthreads();
  const Share share = blocks.holding(blockIdx.x);
  const Rows& rows = segments[share.segment];
  double* table = tables + share.segment * rule.cells();
  const auto add = [&](int cell) {
    if (cell < kept) {
      atomicAdd(&counts[cell], 1U);
    } else if (cell != rule.spare_cell()) {
      atomicAdd(&table[cell], 1.);
    }
  };
  CellTally tally;
  for (std::int64_t first =
           (grid_index() - std::int64_t{share.first} * block_threads) * thread_rows;
       first < rows.count(); first += std::int64_t{share.count} * block_threads * thread_rows) {
    Exact truths[thread_rows];
    Exact predictions[thread_rows];
    load_values(rows.truth, first, truths);
    load_values(rows.prediction, first, predictions);
    const RowExtras<thread_rows, false> extras(rows, first);
#pragma unroll
    for (int i = 0; i < thread_rows; ++i) {
      if (first + i >= rows.count()) break;
      const CellRow row = screen_cells(rule, truths[i].value, predictions[i].value, 1,
                                       extras.incomplete[i], rows.drop_nan, tally);
      record(faults + share.segment, row.faults, first + i);
      add(row.first);
      if (!rule.full) add(row.second);
    }
  }
  // This also waits for every thread's counts.
  tally = reduce_block(tally);
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;
  for (int cell = threadIdx.x; cell < kept; cell += block_threads) {
    if (counts[cell] != 0) atomicAdd(&table[cell], static_cast<double>(counts[cell]));
  }
}

/// The first of the lanes that share a cell adds all their weights, in the lanes' order.
__device__ __forceinline__ void add_by_warp(Exact* table, int cell, const double* weights) {
  unsigned peers = __match_any_sync(whole_warp, cell);
  if (__ffs(static_cast<int>(peers)) - 1 == threadIdx.x) {
    double sum = 0;
    for (; peers != 0; peers &= peers - 1) {
      sum += weights[__ffs(static_cast<int>(peers)) - 1];
    }
    table[cell] = moved(table[cell], sum);
  }
  __syncwarp();
}

/// A block is one warp.
__global__ void __launch_bounds__(warp_threads)
    count_weighted(const Rows* __restrict__ segments, ShareMap warps, CellRule rule, Faults* faults,
                   CellTally* tallies, Exact* tables) {
  __shared__ double weights[warp_threads];
  const Share share = warps.holding(blockIdx.x);
  const Rows& rows = segments[share.segment];
  Exact* table = tables + blockIdx.x * rule.cells();
  CellTally tally;
  for (std::int64_t first = std::int64_t{blockIdx.x - share.first} * warp_threads;
       first < rows.count(); first += std::int64_t{share.count} * warp_threads) {
    const WeightedCells row = load_cells(rows, rule, first + threadIdx.x, tally);
    record(faults + share.segment, row.cells.faults, first + threadIdx.x);
    weights[threadIdx.x] = row.weight;
    __syncwarp();
    add_by_warp(table, row.cells.first, weights);
    if (!rule.full) add_by_warp(table, row.cells.second, weights);
  }
  tally = reduce_block<CellTally, Merge, warp_threads>(tally);
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;
}

__global__ void __launch_bounds__(block_threads)
    merge_tables(const Exact* tables, ShareMap warps, std::int64_t cells, double* merged) {
  for (std::int64_t entry = grid_index(); entry < warps.segments * cells; entry += grid_size()) {
    const Share share = warps.at(static_cast<int>(entry / cells));
    Exact sum;
    for (std::int64_t warp = share.first; warp < share.first + share.count; ++warp) {
      const Exact own = tables[warp * cells + entry % cells];
      sum = moved(sum, own.value + own.residue);
    }
    merged[entry] = sum.value + sum.residue;
  }
}

/// A segment's table is by cell and then by replicate, so a warp's updates are one wide access.
__global__ void __launch_bounds__(replicate_threads)
    count_replicates(Rows rows, CellRule rule, const std::uint64_t* units, Draws draws,
                     Segments segments, double* tables) {
  WeightedCells* tile = staged_rows<WeightedCells>();
  const auto stage = [&](std::int64_t row) {
    CellTally unused;
    tile[threadIdx.x] = load_cells(rows, rule, row, unused);
  };
  for_each_tile(segments, draws, units, stage, [&](int size, auto draw) {
    double* table = tables + blockIdx.x * rule.cells() * draws.count + own_replicate();
    for (int i = 0; i < size; ++i) {
      for (const int cell : {tile[i].cells.first, tile[i].cells.second}) {
        if (cell != rule.spare_cell()) table[cell * draws.count] += draw(i) * tile[i].weight;
      }
    }
  });
}

struct Counted {
  Buffer<Faults> faults;
  Buffer<CellTally> tallies;
  Buffer<double> cells;
};

Counted count_segments(Device& device, std::span<const Rows> segments, const CellRule& rule) {
  const std::int64_t count = std::ssize(segments);
  const std::int64_t cells = rule.cells();
  const Buffer<Rows> table = device.upload(segments);
  const auto faults = device.zeroed<Faults>(count);
  if (!segments[0].weighted()) {
    const Shares blocks = share_blocks(device, count, 8 * block_threads * thread_rows,
                                       [&](std::size_t s) { return segments[s].count(); });
    const auto tallies = device.pool.take<CellTally>(blocks.total);
    const auto tables = device.zeroed<double>(count * cells);
    launch(device, count_unweighted, blocks.total, table.get(), blocks.map, rule, faults.get(),
           tallies.get(), tables.get());
    return {faults, merge_blocks(device, tallies, blocks), tables};
  }

  std::int64_t rows = 0;
  for (const Rows& segment : segments) rows += segment.count();
  // A warp should read more rows than its table has cells.
  const std::int64_t most_warps = larger<std::int64_t>(1, table_bytes / (cells * sizeof(Exact)));
  const std::int64_t warp_rows =
      larger(larger<std::int64_t>(cells, 1024),
             divide_up(rows, smaller<std::int64_t>(most_warps, 4 * device.blocks_for(rows))));
  const Shares warps(device, count, [&](std::size_t s) {
    return larger<std::int64_t>(1, divide_up(segments[s].count(), warp_rows));
  });

  const auto tallies = device.pool.take<CellTally>(warps.total);
  const auto tables = device.zeroed<Exact>(warps.total * cells);
  const auto merged = device.pool.take<double>(count * cells);
  launch<warp_threads>(device, count_weighted, warps.total, table.get(), warps.map, rule,
                       faults.get(), tallies.get(), tables.get());
  launch(device, merge_tables, device.blocks_for(divide_up(count * cells, block_threads)),
         tables.get(), warps.map, cells, merged.get());
  return {faults, merge_blocks(device, tallies, warps), merged};
}

}  // namespace

std::vector<Queued> CudaExecutor::queue_cells(std::span<const Rows> segments,
                                              const CellRule& rule) {
  const Counted counted = count_segments(device, segments, rule);
  return {{counted.tallies, std::ssize(segments)},
          {counted.cells, std::ssize(segments) * rule.cells()}};
}

std::vector<CellStatistics> CudaExecutor::count_cells(std::span<const Rows> segments,
                                                      const CellRule& rule) {
  if (segments.empty()) return {};
  const std::int64_t count = std::ssize(segments);
  const std::int64_t cells = rule.cells();
  const auto [faults, merged_tallies, merged] = count_segments(device, segments, rule);
  const Buffer<double> all = allocate_result(count * cells);
  std::vector<Faults> found(count);
  const AwaitOnThrow await(device);
  device.download(std::span(all.get(), count * cells), merged.get());
  device.download(std::span(found), faults.get());
  std::vector<CellStatistics> results;
  for (const CellTally& tally : device.fetch(merged_tallies, count)) {
    const std::size_t s = results.size();
    results.push_back({found[s], tally, Buffer<double>(all, all.get() + s * cells)});
  }
  return results;
}

std::vector<double> CudaExecutor::resample_cells(const Rows& rows, const CellRule& rule,
                                                 const std::uint64_t* units, const Draws& draws) {
  const std::int64_t width = rule.cells() * draws.count;
  const Segments segments(device, rows.count(), draws,
                          larger<std::int64_t>(1, table_bytes / (width * sizeof(double))));
  const auto tables = device.zeroed<double>(segments.count * width);
  launch<replicate_threads>(device, count_replicates, segments.grid(), rows, rule, units, draws,
                            segments, tables.get());
  return fetch_merged(device, tables, segments, width);
}

}  // namespace cumetrics::kernels::gpu
