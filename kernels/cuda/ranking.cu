#include "kernels/cuda/operations.hpp"
#include "kernels/cuda/points.cuh"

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

/// The scanned summaries and, at `whole`, the merge of them all.
struct Scanned {
  CurveIndex index;
  const Stretch* whole;
  double tolerance;

  __device__ CurveFrame frame() const { return {whole->total, tolerance}; }
};

template <class Word>
__global__ void __launch_bounds__(block_threads)
    summarise(SortedRows<Word> sorted, Stretch* tiles) {
  const ThreadRows<Word> own(sorted, blockIdx.x);
  Stretch& stretch = tiles[blockIdx.x];
  own.for_each([&](std::int64_t, int point, bool closes, Counts counts) {
    if (closes && point + 1 == own.tile_points) stretch.last_point = counts;
  });
  if (threadIdx.x == 0) {
    stretch.total = own.tile_total;
    stretch.points = own.tile_points;
    if (own.tile_points == 0) stretch.last_point = {};
  }
}

/// One thread scans each run of `size` stretches, and writes its merge to `totals`.
__global__ void __launch_bounds__(warp_threads)
    scan_runs(Stretch* stretches, std::int64_t count, std::int64_t size, Stretch* totals) {
  const std::int64_t first = grid_index() * size;
  if (first >= count) return;
  totals[grid_index()] = scan_in_sequence(stretches + first, smaller(size, count - first));
}

template <class Word>
__global__ void __launch_bounds__(block_threads, points_blocks)
    evaluate_tiles(SortedRows<Word> sorted, Scanned scanned, const Measure* measures, int count,
                   double* by_tile, CurveArrays curve) {
  const TileOrigin origin = scanned.index.origin(blockIdx.x);
  const CurveFrame frame = scanned.frame();
  const TilePoints<Word> points(sorted, origin, blockIdx.x);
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

  if (grid_index() == 0) curve.write_origin(frame.all);
  const std::int64_t first = origin.points_before() + 1;
  for (int i = threadIdx.x; i < points.count; i += block_threads) {
    if (curve.threshold != nullptr) curve.threshold[first + i] = sorted.score(points.row(i));
    curve.for_each_rate(
        frame.all, [&](double* array, auto formula) { array[first + i] = formula(points.at(i)); });
  }
}

/// One block a measure: it reduces the tiles, then rebuilds the winning one to find the step.
template <class Word>
__global__ void __launch_bounds__(block_threads, 1)
    finish_measures(SortedRows<Word> sorted, Scanned scanned, const Measure* measures,
                    const double* by_tile, MeasureResult* results) {
  const Measure measure = measures[blockIdx.x];
  const CurveFrame frame = scanned.frame();
  const std::int64_t tiles = sorted.tiles();
  const double* values = by_tile + blockIdx.x * tiles;
  const double origin = at_origin(measure, frame);
  double own = measure.identity();
  for (std::int64_t tile = threadIdx.x; tile < tiles; tile += block_threads) {
    own = measure.combine(own, values[tile]);
  }
  MeasureResult result{measure.combine(origin, broadcast(reduce_block(own, Combine{measure})))};

  const double floor = tie_floor(measure, result.value, frame);
  if (!measure.is_area() && !(origin >= floor)) {
    const std::int64_t tile = find_first(tiles, [&](std::int64_t t) { return values[t] >= floor; });
    if (tile < tiles) {
      const TilePoints<Word> points(sorted, scanned.index.origin(tile), tile);
      const auto step = static_cast<int>(find_first(points.count, [&](std::int64_t i) {
        return points.value(measure, static_cast<int>(i), frame) >= floor;
      }));
      result.at = {sorted.key(points.row(step)), true};
    }
  }
  if (threadIdx.x == 0) results[blockIdx.x] = result;
}

template <class Word>
__global__ void __launch_bounds__(block_threads)
    place_rows(SortedRows<Word> sorted, CurveIndex index, CurveArrays curve,
               const std::uint64_t* positions, double* negatives, double* positives) {
  const std::int64_t first = index.origin(blockIdx.x).points_before() + 1;
  ThreadRows<Word>(sorted, blockIdx.x).for_each([&](std::int64_t row, int point, bool, Counts) {
    const bool positive = sorted.positive(row);
    (positive ? positives : negatives)[positions[row]] = curve.placement(first + point, positive);
  });
}

Buffer<double> all_nan(Device& device, std::int64_t count) {
  Buffer<double> values = device.pool.take<double>(count);
  check(cudaMemsetAsync(values.get(), 0xff, count * sizeof(double), device.stream),
        "filling memory");
  return values;
}

CurveBuffers download_curve(Device& device, const CurveBuffers& curve, const WantedCurve& wanted,
                            std::int64_t length) {
  CurveBuffers copy(wanted, length, allocate_result);
  for (const auto array : {&CurveBuffers::threshold, &CurveBuffers::fpr, &CurveBuffers::tpr,
                           &CurveBuffers::fnr, &CurveBuffers::precision}) {
    if (copy.*array) device.download(std::span((copy.*array).get(), length), (curve.*array).get());
  }
  if (wanted.any()) device.synchronize();
  return copy;
}

}  // namespace

template <class Word>
void evaluate_curve(Device& device, const SortedRows<Word>& sorted, const std::uint64_t* positions,
                    std::int64_t input_rows, const BinaryRequest& request,
                    BinaryStatistics& result) {
  Pool& pool = device.pool;
  const std::int64_t tiles = sorted.tiles();
  const std::int64_t group_tiles = device.tuning.group_tiles;
  const std::int64_t groups = divide_up(tiles, group_tiles);
  const auto by_tile = pool.take<Stretch>(tiles);
  const auto by_group = pool.take<Stretch>(groups);
  const auto whole = pool.take<Stretch>(1);
  launch(device, summarise<Word>, tiles, sorted, by_tile.get());
  launch<warp_threads>(device, scan_runs, divide_up(groups, warp_threads), by_tile.get(), tiles,
                       group_tiles, by_group.get());
  launch<warp_threads>(device, scan_runs, 1, by_group.get(), groups, groups, whole.get());
  const Scanned scanned{{by_tile.get(), by_group.get(), group_tiles},
                        whole.get(),
                        tolerance_for(sorted.weights != nullptr)};

  const auto count = static_cast<int>(request.measures.size());
  const auto measures = device.upload(std::span(request.measures));
  const auto values = pool.take<double>(count * tiles);
  const auto results = pool.take<MeasureResult>(count);
  // Room for a point a row saves waiting to learn how many points there are.
  const CurveBuffers curve(request.curve_to_compute(), sorted.count + 1,
                           [&](std::int64_t length) { return pool.take<double>(length); });
  launch(device, evaluate_tiles<Word>, tiles, sorted, scanned, measures.get(), count, values.get(),
         curve.arrays());
  if (count > 0) {
    launch(device, finish_measures<Word>, count, sorted, scanned, measures.get(), values.get(),
           results.get());
  }
  if (request.keep_placements) {
    const std::array by_class = {all_nan(device, input_rows), all_nan(device, input_rows)};
    launch(device, place_rows<Word>, tiles, sorted, scanned.index, curve.arrays(), positions,
           by_class[0].get(), by_class[1].get());
    result.placements = {column_of(by_class[0], input_rows, device.ordinal),
                         column_of(by_class[1], input_rows, device.ordinal)};
  }

  result.measures.resize(count);
  device.download(std::span(result.measures), results.get());
  const Stretch all = device.fetch(whole, 1)[0];
  result.all = all.total;
  result.curve = download_curve(device, curve, request.curve, all.points + 1);
}

template void evaluate_curve(Device&, const SortedRows<std::uint32_t>&, const std::uint64_t*,
                             std::int64_t, const BinaryRequest&, BinaryStatistics&);
template void evaluate_curve(Device&, const SortedRows<std::uint64_t>&, const std::uint64_t*,
                             std::int64_t, const BinaryRequest&, BinaryStatistics&);

}  // namespace cumetrics::kernels::gpu
