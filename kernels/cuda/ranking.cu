#include "kernels/cuda/ranking.hpp"

#include <algorithm>

#include "kernels/cuda/points.cuh"
#include "kernels/math/sketch.hpp"

namespace cumetrics::kernels::gpu {
namespace {

/// Left to itself, ptxas aims at four blocks a multiprocessor and spills registers.
constexpr int points_blocks = 3;

struct Combine {
  Measure measure;
  __device__ double operator()(double a, double b) const { return measure.combine(a, b); }
};

struct Earliest {
  __device__ std::int64_t operator()(std::int64_t a, std::int64_t b) const { return smaller(a, b); }
};

/// Thread 0's value, in every thread.
template <class T>
__device__ __forceinline__ T broadcast(T value) {
  __shared__ T shared;
  if (threadIdx.x == 0) shared = value;
  __syncthreads();
  value = shared;
  __syncthreads();
  return value;
}

/// The first index below `count` that passes `test`, or `count`; in every thread.
template <class Test>
__device__ __forceinline__ std::int64_t find_first(std::int64_t count, Test test) {
  std::int64_t index = threadIdx.x;
  while (index < count && !test(index)) index += block_threads;
  return broadcast(reduce_block(smaller(index, count), Earliest{}));
}

template <class Word>
struct CurveSegment {
  SortedRows<Word> sorted;
  CurveArrays curve;
  RowResults by_row;
};

/// A batch of curves: its segments, which tiles and groups of tiles each has, and their summaries.
template <class Word>
struct Curves {
  const CurveSegment<Word>* segments;
  ShareMap tiles;
  ShareMap groups;
  std::int64_t group_tiles;
  Stretch* by_tile;
  Stretch* by_group;
  Stretch* by_segment;

  /// `tile` counts from the segment's start.
  __device__ __forceinline__ TileOrigin origin(const Share& own, std::int64_t tile) const {
    return CurveIndex{by_tile + own.first, by_group + groups.at(own.segment).first, group_tiles}
        .origin(tile);
  }
  __device__ __forceinline__ CurveFrame frame(int segment) const {
    return {by_segment[segment].total, tolerance_for(segments[segment].sorted.weights != nullptr)};
  }
};

template <class Word>
__global__ void __launch_bounds__(block_threads) summarise(Curves<Word> curves) {
  const Share share = curves.tiles.holding(blockIdx.x);
  const SortedRows<Word> sorted = curves.segments[share.segment].sorted;
  const ThreadRows<Word> own(sorted, blockIdx.x - share.first);
  Stretch& stretch = curves.by_tile[blockIdx.x];
  own.for_each([&](std::int64_t, int point, bool closes, Counts counts) {
    if (closes && point + 1 == own.tile_points) stretch.last_point = counts;
  });
  if (threadIdx.x == 0) {
    stretch.total = own.tile_total;
    stretch.points = own.tile_points;
    if (own.tile_points == 0) stretch.last_point = {};
  }
}

/// One thread a group.
template <class Word>
__global__ void __launch_bounds__(warp_threads) scan_tiles(Curves<Word> curves, int groups) {
  const auto group = static_cast<int>(grid_index());
  if (group >= groups) return;
  const Share share = curves.groups.holding(group);
  const Share tiles = curves.tiles.at(share.segment);
  const std::int64_t first = (group - share.first) * curves.group_tiles;
  curves.by_group[group] = scan_in_sequence(curves.by_tile + tiles.first + first,
                                            smaller(curves.group_tiles, tiles.count - first));
}

/// One thread a segment.
template <class Word>
__global__ void __launch_bounds__(warp_threads) scan_groups(Curves<Word> curves) {
  const auto segment = static_cast<int>(grid_index());
  if (segment >= curves.groups.segments) return;
  const Share share = curves.groups.at(segment);
  curves.by_segment[segment] = scan_in_sequence(curves.by_group + share.first, share.count);
}

template <class Word>
__global__ void __launch_bounds__(block_threads, points_blocks)
    evaluate_tiles(Curves<Word> curves, const Measure* measures, int count, double* by_tile) {
  const Share share = curves.tiles.holding(blockIdx.x);
  const std::int64_t tile = blockIdx.x - share.first;
  const CurveSegment<Word>& segment = curves.segments[share.segment];
  const TileOrigin origin = curves.origin(share, tile);
  const CurveFrame frame = curves.frame(share.segment);
  const TilePoints<Word> points(segment.sorted, origin, tile);
  for (int m = 0; m < count; ++m) {
    const Measure measure = measures[m];
    double value = measure.identity();
    if (can_matter(measure, {points.at(-1), points.at(points.count - 1)}, frame)) {
      for (int i = threadIdx.x; i < points.count; i += block_threads) {
        value = measure.combine(value, points.value(measure, i, frame));
      }
      value = reduce_block(value, Combine{measure});
    }
    if (threadIdx.x == 0) by_tile[std::int64_t{m} * gridDim.x + blockIdx.x] = value;
  }

  if (tile == 0 && threadIdx.x == 0) segment.curve.write_origin(frame.all);
  const std::int64_t first = origin.points_before() + 1;
  const auto write = [&](double* array, auto value) {
    for (int i = threadIdx.x; i < points.count; i += block_threads) array[first + i] = value(i);
  };
  if (double* thresholds = segment.curve[CurveArray::threshold]) {
    write(thresholds, [&](int i) { return points.score(i); });
  }
  segment.curve.for_each_rate(frame.all, [&](double* array, auto formula) {
    write(array, [&](int i) { return formula(points.at(i)); });
  });
}

/// One block for each segment and measure: it reduces the tiles, then rebuilds the winning one to
/// find the step.
template <class Word>
__global__ void __launch_bounds__(block_threads, 1)
    finish_measures(Curves<Word> curves, const Measure* measures, int count, const double* by_tile,
                    std::int64_t all_tiles, MeasureResult* results) {
  const Share share = curves.tiles.at(blockIdx.x / count);
  const Measure measure = measures[blockIdx.x % count];
  const CurveFrame frame = curves.frame(share.segment);
  const double* values = by_tile + blockIdx.x % count * all_tiles + share.first;
  const double origin = at_origin(measure, frame);
  double own = measure.identity();
  for (int tile = threadIdx.x; tile < share.count; tile += block_threads) {
    own = measure.combine(own, values[tile]);
  }
  MeasureResult result{measure.combine(origin, broadcast(reduce_block(own, Combine{measure})))};

  const double floor = tie_floor(measure, result.value, frame);
  if (!measure.is_area() && !(origin >= floor)) {
    const std::int64_t tile =
        find_first(share.count, [&](std::int64_t t) { return values[t] >= floor; });
    if (tile < share.count) {
      const SortedRows<Word>& sorted = curves.segments[share.segment].sorted;
      const TilePoints<Word> points(sorted, curves.origin(share, tile), tile);
      const auto step = static_cast<int>(find_first(points.count, [&](std::int64_t i) {
        return points.value(measure, static_cast<int>(i), frame) >= floor;
      }));
      result.at = {sorted.key(points.row(step)), true};
    }
  }
  if (threadIdx.x == 0) results[blockIdx.x] = result;
}

template <class Word>
__global__ void __launch_bounds__(block_threads, 1) write_rows(Curves<Word> curves) {
  const Share share = curves.tiles.holding(blockIdx.x);
  const std::int64_t tile = blockIdx.x - share.first;
  const CurveSegment<Word>& segment = curves.segments[share.segment];
  const std::int64_t first = curves.origin(share, tile).points_before() + 1;
  ThreadRows<Word>(segment.sorted, tile).for_each([&](std::int64_t row, int point, bool, Counts) {
    segment.by_row.write(row, segment.sorted.positive(row), first + point, segment.curve);
  });
}

/// Each segment has room for `capacity` points, which come in any order.
template <class Word>
__global__ void __launch_bounds__(block_threads, 2)
    sketch_tiles(Curves<Word> curves, std::int64_t capacity, Point* sketches, int* counts) {
  const Share share = curves.tiles.holding(blockIdx.x);
  const std::int64_t tile = blockIdx.x - share.first;
  const SortedRows<Word>& sorted = curves.segments[share.segment].sorted;
  const TilePoints<Word> points(sorted, curves.origin(share, tile), tile);
  const Counts all = curves.frame(share.segment).all;
  if (points.count == 0 || !keeps_any(points, 0, points.count - 1, all)) return;
  for (int i = threadIdx.x; i < points.count; i += block_threads) {
    if (!keeps_any(points, i, i, all)) continue;
    sketches[share.segment * capacity + atomicAdd(counts + share.segment, 1)] = {
        sorted.key(points.row(i)), points.at(i) * sorted.unit()};
  }
}

template <class Word>
void add_sketches(Device& device, std::span<const RankedSegment<Word>> ranked,
                  const Curves<Word>& curves, int tiles) {
  const std::int64_t count = std::ssize(ranked);
  std::int64_t capacity = 0;
  for (const auto& segment : ranked) capacity = larger(capacity, segment.sorted.count);
  capacity = smaller<std::int64_t>(capacity, most_sketch_points);
  const auto sketches = device.pool.take<Point>(count * capacity);
  const auto counts = device.zeroed<int>(count);
  launch(device, sketch_tiles<Word>, tiles, curves, capacity, sketches.get(), counts.get());
  const std::vector<int> sizes = device.fetch(counts, count);
  for (std::int64_t s = 0; s < count; ++s) ranked[s].result->sketch.resize(sizes[s]);
  for (std::int64_t s = 0; s < count; ++s) {
    device.download(std::span(ranked[s].result->sketch), sketches.get() + s * capacity);
  }
  device.synchronize();
  for (const auto& segment : ranked) {
    std::sort(segment.result->sketch.begin(), segment.result->sketch.end(),
              [](const Point& a, const Point& b) { return a.key < b.key; });
  }
}

/// Every byte is `fill`.
template <class T>
T* fill_column(Device& device, Column& column, std::int64_t rows, int fill) {
  const Buffer<T> values = device.pool.take<T>(rows);
  check(cudaMemsetAsync(values.get(), fill, rows * sizeof(T), device.stream), "filling memory");
  column = column_of(values, rows, device.ordinal);
  return values.get();
}

/// Gives the segment's result its arrays on the device.
template <class Word>
CurveSegment<Word> prepare(Device& device, const RankedSegment<Word>& segment,
                           const BinaryRequest& request) {
  constexpr int nan_bytes = 0xff;
  BinaryStatistics& result = *segment.result;
  // Room for a point a row saves waiting to learn how many points there are.
  result.curve = {request.curve_to_compute(), segment.sorted.count + 1,
                  [&](std::int64_t length) { return device.pool.take<double>(length); }};
  RowResults by_row{segment.positions};
  if (request.keep_placements) {
    by_row.negative_placements =
        fill_column<double>(device, result.placements[0], segment.input_rows, nan_bytes);
    by_row.positive_placements =
        fill_column<double>(device, result.placements[1], segment.input_rows, nan_bytes);
  }
  if (request.keep_ranks)
    by_row.ranks = fill_column<std::uint32_t>(device, result.ranks, segment.input_rows, 0);
  return {segment.sorted, result.curve.arrays(segment.sorted.unit()), by_row};
}

/// The copy is complete after the next synchronisation.
CurveBuffers download_curve(Device& device, const CurveBuffers& curve, unsigned wanted,
                            std::int64_t length) {
  CurveBuffers copy(wanted, length, allocate_result);
  for (int kind = 0; kind < curve_array_kinds; ++kind) {
    if (double* array = copy.buffers[kind].get()) {
      device.download(std::span(array, length), curve.buffers[kind].get());
    }
  }
  return copy;
}

}  // namespace

template <class Word>
void evaluate_curves(Device& device, std::span<const RankedSegment<Word>> ranked,
                     const BinaryRequest& request) {
  Pool& pool = device.pool;
  const std::int64_t count = std::ssize(ranked);
  const std::int64_t group_tiles = device.tuning.group_tiles;
  std::vector<CurveSegment<Word>> segments;
  for (const RankedSegment<Word>& segment : ranked)
    segments.push_back(prepare(device, segment, request));
  const auto table = device.upload(std::span<const CurveSegment<Word>>(segments));
  const Shares tiles(device, count, [&](std::size_t s) { return ranked[s].sorted.tiles(); });
  const Shares groups(device, count, [&](std::size_t s) {
    return divide_up(ranked[s].sorted.tiles(), group_tiles);
  });
  const auto by_tile = pool.take<Stretch>(tiles.total);
  const auto by_group = pool.take<Stretch>(groups.total);
  const auto by_segment = pool.take<Stretch>(count);
  const Curves<Word> curves{table.get(),   tiles.map,      groups.map,      group_tiles,
                            by_tile.get(), by_group.get(), by_segment.get()};
  launch(device, summarise<Word>, tiles.total, curves);
  launch<warp_threads>(device, scan_tiles<Word>, divide_up(groups.total, warp_threads), curves,
                       groups.total);
  launch<warp_threads>(device, scan_groups<Word>, divide_up(count, warp_threads), curves);

  const auto width = static_cast<int>(request.measures.size());
  const auto measures = device.upload(std::span(request.measures));
  const auto values = pool.take<double>(std::int64_t{width} * tiles.total);
  const auto results = pool.take<MeasureResult>(count * width);
  launch(device, evaluate_tiles<Word>, tiles.total, curves, measures.get(), width, values.get());
  if (width > 0) {
    launch(device, finish_measures<Word>, count * width, curves, measures.get(), width,
           values.get(), std::int64_t{tiles.total}, results.get());
  }
  if (request.scatters()) launch(device, write_rows<Word>, tiles.total, curves);

  std::vector<MeasureResult> measured(count * width);
  const AwaitOnThrow await(device);
  device.download(std::span(measured), results.get());
  const std::vector<Stretch> wholes = device.fetch(by_segment, count);
  for (std::int64_t s = 0; s < count; ++s) {
    BinaryStatistics& result = *ranked[s].result;
    result.all = wholes[s].total;
    result.measures.assign(measured.begin() + s * width, measured.begin() + (s + 1) * width);
    result.curve = download_curve(device, result.curve, request.curve, wholes[s].points + 1);
  }
  if (request.sketch) {
    add_sketches(device, ranked, curves, tiles.total);
  } else if (request.curve != 0) {
    device.synchronize();
  }
}

template void evaluate_curves(Device&, std::span<const RankedSegment<std::uint32_t>>,
                              const BinaryRequest&);
template void evaluate_curves(Device&, std::span<const RankedSegment<std::uint64_t>>,
                              const BinaryRequest&);

}  // namespace cumetrics::kernels::gpu
