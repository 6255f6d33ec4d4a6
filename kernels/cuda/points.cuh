#pragma once

#include <cub/block/block_scan.cuh>

#include "kernels/cuda/block.cuh"
#include "kernels/math/measure.hpp"

// One block turns one tile of sorted rows into its points.
namespace cumetrics::kernels::gpu {
namespace {

/// A thread's consecutive rows of a tile, and what precedes them there. The whole block builds it.
template <class Word>
class ThreadRows {
 public:
  static constexpr int size = curve_tile / block_threads;

  __device__ __forceinline__ ThreadRows(const SortedRows<Word>& sorted, std::int64_t tile)
      : sorted_(sorted), first_(tile * curve_tile + threadIdx.x * size) {
    unsigned positives = 0;
#pragma unroll
    for (int i = 0; i < size; ++i) {
      if (first_ + i >= sorted.count) break;
      positives |= unsigned{sorted.positive(first_ + i)} << i;
      closes_ |= unsigned{sorted.closes(first_ + i)} << i;
    }
    positives_ = positives;

    using Scan = cub::BlockScan<int, block_threads>;
    __shared__ typename Scan::TempStorage storage;
    int before = 0;
    int all = 0;
    Scan(storage).ExclusiveSum(__popc(positives) << 16 | __popc(closes_), before, all);
    points_before_ = before & 0xffff;
    tile_points = all & 0xffff;
    before_ = counts_of(static_cast<int>(threadIdx.x) * size, before >> 16);
    tile_total = counts_of(
        static_cast<int>(smaller<std::int64_t>(curve_tile, sorted.count - tile * curve_tile)),
        all >> 16);
    if (sorted.weights != nullptr) scan_weights();
  }

  /// Calls `body(row, point, closes, counts)`: the row is part of the tile's point number `point`,
  /// and `counts` runs from the tile's start through the row.
  template <class Body>
  __device__ __forceinline__ void for_each(Body body) const {
    Counts own;
#pragma unroll
    for (int i = 0; i < size; ++i) {
      if (first_ + i >= sorted_.count) break;
      own = own + sorted_.counts(first_ + i, positives_ >> i & 1);
      body(first_ + i, points_before_ + __popc(closes_ & ((1U << i) - 1)), (closes_ >> i & 1) != 0,
           before_ + own);
    }
  }

  Counts tile_total;
  int tile_points = 0;

 private:
  /// In sequence, for the reasons given at `TileOrigin`.
  __device__ __forceinline__ void scan_weights() {
    __shared__ double starts[2][block_threads + 1];
    Counts own;
    before_ = {};
    for_each([&](std::int64_t, int, bool, Counts counts) { own = counts; });
    starts[0][threadIdx.x + 1] = own.tp;
    starts[1][threadIdx.x + 1] = own.fp;
    __syncthreads();
    if (threadIdx.x < 2) {
      double* sums = starts[threadIdx.x];
      double sum = sums[0] = 0;
      for (int i = 1; i <= block_threads; ++i) sums[i] = sum += sums[i];
    }
    __syncthreads();
    before_ = {starts[0][threadIdx.x], starts[1][threadIdx.x]};
    tile_total = {starts[0][block_threads], starts[1][block_threads]};
  }

  const SortedRows<Word>& sorted_;
  std::int64_t first_;
  unsigned positives_ = 0;
  unsigned closes_ = 0;
  int points_before_ = 0;
  Counts before_;
};

/// The points that close within one tile, after the point that precedes them, in shared memory.
/// The whole block builds it, once.
template <class Word>
class TilePoints {
 public:
  __device__ __forceinline__ TilePoints(const SortedRows<Word>& sorted, const TileOrigin& origin,
                                        std::int64_t tile)
      : sorted_(sorted), begin_(tile * curve_tile) {
    __shared__ double tp[curve_tile + 1];
    __shared__ double fp[curve_tile + 1];
    __shared__ std::uint16_t rows[curve_tile];
    tp_ = tp + 1;
    fp_ = fp + 1;
    rows_ = rows;
    const ThreadRows<Word> own(sorted, tile);
    count = own.tile_points;
    own.for_each([&](std::int64_t row, int point, bool closes, Counts local) {
      if (!closes) return;
      set(point, origin.at(local));
      rows_[point] = static_cast<std::uint16_t>(row - begin_);
    });
    if (threadIdx.x == 0) set(-1, origin.previous_point());
    __syncthreads();
  }

  __device__ __forceinline__ Counts at(int i) const { return {tp_[i], fp_[i]}; }
  __device__ __forceinline__ std::int64_t row(int i) const { return begin_ + rows_[i]; }
  __device__ __forceinline__ double score(int i) const { return sorted_.score(row(i)); }
  __device__ __forceinline__ double next_score(int i) const { return sorted_.next_score(row(i)); }

  __device__ __forceinline__ double value(const Measure& measure, int i,
                                          const CurveFrame& frame) const {
    const Step step{at(i - 1), at(i), measure.reads_scores() ? score(i) : 0};
    return evaluate(measure.kind, measure.parameter, step, frame);
  }

  int count = 0;

 private:
  __device__ __forceinline__ void set(int i, Counts counts) {
    tp_[i] = counts.tp;
    fp_[i] = counts.fp;
  }

  const SortedRows<Word>& sorted_;
  std::int64_t begin_;
  double* tp_;
  double* fp_;
  std::uint16_t* rows_;
};

}  // namespace
}  // namespace cumetrics::kernels::gpu
