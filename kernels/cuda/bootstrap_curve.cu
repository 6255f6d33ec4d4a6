// Replicates of a curve, in the two walks of math/bootstrap.hpp.

#include <algorithm>

#include "kernels/cuda/draws.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/math/bootstrap.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// Measures in one launch, which bounds the table of their values by segment.
constexpr std::int64_t launch_measures = 16;

struct Walk {
  SortedRows<std::uint64_t> sorted;
  const std::uint64_t* units;
  Draws draws;
  Segments segments;

  __device__ bool has_replicate() const { return own_replicate() < draws.count; }
  __device__ std::int64_t slot() const { return blockIdx.x * draws.count + own_replicate(); }

  /// Calls `on_point(counts from the segment's start, score)` and returns the segment's total.
  template <class OnPoint>
  __device__ __forceinline__ Counts run(bool with_scores, OnPoint on_point) const {
    struct Row {
      Counts weight;
      double score;
      bool closes;
    };
    Row* tile = staged_rows<Row>();
    const auto stage = [&](std::int64_t row) {
      if (row >= sorted.count) return;
      tile[threadIdx.x] = {sorted.counts(row), with_scores ? sorted.score(row) : 0,
                           sorted.closes(row)};
    };
    // Tiles are summed apart, so that a long segment loses no digits.
    Counts before;
    for_each_tile(segments, draws, units, stage, [&](int size, auto draw) {
      Counts own;
      for (int i = 0; i < size; ++i) {
        own = own + tile[i].weight * draw(i);
        if (tile[i].closes) on_point(before + own, tile[i].score);
      }
      before = before + own;
    });
    return before;
  }
};

__global__ void __launch_bounds__(replicate_threads) first_walks(Walk walk, SegmentWalk* walks) {
  SegmentWalk own;
  Stretch& stretch = own.stretch;
  stretch.total = walk.run(false, [&](Counts counts, double) {
    if (stretch.points++ == 0) stretch.last_point = own.first_point = counts;
    own.discordant_area +=
        evaluate(Measure::Kind::discordant_area, 0, {stretch.last_point, counts}, {});
    stretch.last_point = counts;
  });
  if (walk.has_replicate()) walks[walk.slot()] = own;
}

__global__ void __launch_bounds__(warp_threads)
    join_walks(const SegmentWalk* __restrict__ walks, std::int64_t segments,
               SegmentOrigin* __restrict__ origins, JoinedWalk* joined) {
  JoinedWalk own;
  for (std::int64_t slot = grid_index(); slot < segments * grid_size(); slot += grid_size()) {
    origins[slot] = own.append(walks[slot]);
  }
  joined[grid_index()] = own;
}

/// The grid's z is the measure.
__global__ void __launch_bounds__(replicate_threads)
    second_walks(Walk walk, const SegmentOrigin* origins, const JoinedWalk* joined,
                 const Measure* measures, double* by_segment) {
  const Measure measure = measures[blockIdx.z];
  const bool active = walk.has_replicate();
  const SegmentOrigin origin = active ? origins[walk.slot()] : SegmentOrigin{};
  const CurveFrame frame{active ? joined[own_replicate()].stretch.total : Counts{},
                         tolerance_for(walk.sorted.weights != nullptr)};
  double value = blockIdx.x == 0 ? at_origin(measure, frame) : measure.identity();
  if (__syncthreads_or(active && must_walk(measure, origin, frame))) {
    Counts last = origin.previous_point;
    walk.run(measure.reads_scores(), [&](Counts counts, double score) {
      const Step step{last, origin.start + counts, score};
      value = measure.combine(value, evaluate(measure.kind, measure.parameter, step, frame));
      last = step.after;
    });
  }
  if (active) by_segment[blockIdx.z * walk.segments.count * walk.draws.count + walk.slot()] = value;
}

/// The grid's y is the measure, and `values` has `width` of them a replicate.
__global__ void __launch_bounds__(warp_threads)
    combine_segments(const double* by_segment, std::int64_t segments, const JoinedWalk* joined,
                     const Measure* measures, std::int64_t width, double* values) {
  const Measure measure = measures[blockIdx.y];
  double value = joined[grid_index()].discordant_area;
  if (needs_second_walk(measure)) {
    const double* own = by_segment + blockIdx.y * segments * grid_size() + grid_index();
    value = measure.identity();
    for (std::int64_t s = 0; s < segments; ++s)
      value = measure.combine(value, own[s * grid_size()]);
  }
  values[grid_index() * width + blockIdx.y] = value;
}

}  // namespace

ReplicateCurves CudaExecutor::resample_curve(const Ranking& ranking,
                                             std::span<const Measure> measures,
                                             const Draws& draws) {
  static_assert(replicate_block % warp_threads == 0);
  const Segments segments(device, ranking.sorted.count, draws);
  const Walk walk{ranking.sorted, ranking.units.get(), draws, segments};
  const std::int64_t slots = segments.count * draws.count;
  const auto warps = static_cast<unsigned>(draws.count / warp_threads);
  const auto walks = device.pool.take<SegmentWalk>(slots);
  const auto origins = device.pool.take<SegmentOrigin>(slots);
  const auto joined = device.pool.take<JoinedWalk>(draws.count);
  launch<replicate_threads>(device, first_walks, segments.grid(), walk, walks.get());
  launch<warp_threads>(device, join_walks, warps, walks.get(), segments.count, origins.get(),
                       joined.get());

  const std::int64_t width = std::ssize(measures);
  const Buffer<Measure> on_device = device.upload(measures);
  const auto by_segment = device.pool.take<double>(smaller(width, launch_measures) * slots);
  const auto values = device.pool.take<double>(draws.count * width);
  for (std::int64_t first = 0; first < width; first += launch_measures) {
    const std::int64_t count = smaller(launch_measures, width - first);
    if (std::ranges::any_of(measures.subspan(first, count), needs_second_walk)) {
      launch<replicate_threads>(device, second_walks, segments.grid(count), walk, origins.get(),
                                joined.get(), on_device.get() + first, by_segment.get());
    }
    launch<warp_threads>(device, combine_segments, dim3(warps, count), by_segment.get(),
                         segments.count, joined.get(), on_device.get() + first, width,
                         values.get() + first);
  }

  ReplicateCurves result;
  result.values.resize(draws.count * width);
  const AwaitOnThrow await(device);
  device.download(std::span(result.values), values.get());
  for (const JoinedWalk& own : device.fetch(joined, draws.count)) {
    result.all.push_back(own.stretch.total);
  }
  return result;
}

}  // namespace cumetrics::kernels::gpu
