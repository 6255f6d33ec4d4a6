// The multinomial's counts, and replicates of the statistics that need no order.

#include "kernels/cuda/draws.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"

namespace cumetrics::kernels::gpu {
namespace {

/// Terms that a thread sums at once: the four cells and one more.
constexpr int thread_terms = 5;

__global__ void __launch_bounds__(block_threads)
    count_draws(Draws draws, const std::uint32_t* bounds, std::int64_t strata,
                unsigned long long* table) {
  const auto units = static_cast<std::int64_t>(draws.strata.units);
  const auto replicate = static_cast<std::uint32_t>(draws.first + blockIdx.y);
  unsigned long long* words = table + blockIdx.y / 8 * units;
  const unsigned long long one = 1ULL << blockIdx.y % 8 * 8;
  const int per_call = draws_per_call(units);
  for (std::int64_t call = grid_index(); call * per_call < units; call += grid_size()) {
    const auto random = bits_as<std::array<std::uint32_t, 4>>(
        philox(draws.seed, call, replicate, Philox::multinomial_stream));
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const std::int64_t draw = call * per_call + i;
      if (i >= per_call || draw >= units) break;
      const std::uint32_t* own =
          bounds + last_at_most(bounds, strata, static_cast<std::uint32_t>(draw));
      const std::uint32_t unit =
          per_call == 4 ? pick(own[0], own[1], random[i])
                        : pick(own[0], own[1], random[i % 2 * 2 + 1], random[i % 2 * 2]);
      atomicAdd(words + unit, one);
    }
  }
}

/// The grid's z is the group of terms.
__global__ void __launch_bounds__(replicate_threads)
    sum_terms(Rows rows, BinaryRule rule, const Term* terms, int count, TermNeeds needs,
              const std::uint64_t* units, Draws draws, Segments segments, double* by_segment) {
  using Terms = std::array<double, thread_terms>;
  Terms* tile = staged_rows<Terms>();
  const int first = blockIdx.z * thread_terms;
  Terms sums = {};
  const auto stage = [&](std::int64_t position) {
    const WeightedRow row = load_probability_row(rows, rule, needs, position);
    for (int t = 0; t < thread_terms; ++t) {
      const Term term = terms[smaller(first + t, count - 1)];
      tile[threadIdx.x][t] = row.weight * evaluate(term.kind, term, row.fields);
    }
  };
  for_each_tile(segments, draws, units, stage, [&](int size, auto draw) {
    Terms own = {};
    for (int i = 0; i < size; ++i) {
#pragma unroll
      for (int t = 0; t < thread_terms; ++t) own[t] += draw(i) * tile[i][t];
    }
#pragma unroll
    for (int t = 0; t < thread_terms; ++t) sums[t] += own[t];
  });
  if (own_replicate() >= draws.count) return;
#pragma unroll
  for (int t = 0; t < thread_terms; ++t) {
    if (first + t >= count) break;
    by_segment[(blockIdx.x * draws.count + own_replicate()) * count + first + t] = sums[t];
  }
}

struct StagedRow {
  Exact target;
  Exact prediction;
  double error;
  double relative;
  double logarithmic;
  double weight;
};

struct StagedTile {
  const StagedRow* rows;

  __device__ Exact target(int i) const { return rows[i].target; }
  __device__ Exact prediction(int i) const { return rows[i].prediction; }
  __device__ double error(int i) const { return rows[i].error; }
  __device__ double relative(int i) const { return rows[i].relative; }
  __device__ double logarithmic(int i) const { return rows[i].logarithmic; }
};

__global__ void __launch_bounds__(replicate_threads)
    sum_errors(Rows rows, unsigned needs, const std::uint64_t* units, Draws draws,
               Segments segments, RegressionSums* by_segment) {
  StagedRow* tile = staged_rows<StagedRow>();
  RegressionSums sums;
  const auto stage = [&](std::int64_t position) {
    const RegressionRows<1, true> row(rows, position, nullptr);
    tile[threadIdx.x] = {row.target(0),
                         row.prediction(0),
                         row.error(0),
                         (needs & need_relative) != 0 ? row.relative(0) : 0,
                         (needs & need_logarithmic) != 0 ? row.logarithmic(0) : 0,
                         row.weights[0]};
  };
  for_each_tile(segments, draws, units, stage, [&](int, auto draw) {
    const Serial<replicate_threads> over;
    const auto weight = [&](int i) { return draw(i) * tile[i].weight; };
    sums = merge(sums, sum_regression(over, StagedTile{tile}, weight, over.sum(weight), needs));
  });
  if (own_replicate() < draws.count) by_segment[blockIdx.x * draws.count + own_replicate()] = sums;
}

}  // namespace

Buffer<std::uint64_t> CudaExecutor::draw_multinomial(const Draws& draws,
                                                     std::span<const std::uint32_t> bounds) {
  const auto units = static_cast<std::int64_t>(draws.strata.units);
  auto table = device.zeroed<std::uint64_t>(draws.count / 8 * units);
  const dim3 grid(device.blocks_for(divide_up(units, 16 * block_threads)), draws.count);
  const auto placed = device.upload(bounds);
  launch(device, count_draws, grid, draws, placed.get(), std::ssize(bounds) - 1,
         reinterpret_cast<unsigned long long*>(table.get()));
  return table;
}

std::vector<double> CudaExecutor::resample_terms(const Rows& rows, const BinaryRule& rule,
                                                 std::span<const Term> terms,
                                                 const std::uint64_t* units, const Draws& draws) {
  const auto count = static_cast<int>(terms.size());
  const Segments segments(device, rows.count(), draws);
  const auto table = device.pool.take<double>(segments.count * draws.count * count);
  const Buffer<Term> on_device = device.upload(terms);
  launch<replicate_threads>(device, sum_terms, segments.grid(divide_up(count, thread_terms)), rows,
                            rule, on_device.get(), count, needs_of(terms), units, draws, segments,
                            table.get());
  return fetch_merged(device, table, segments, draws.count * count);
}

std::vector<RegressionSums> CudaExecutor::resample_regression(const Rows& rows, unsigned needs,
                                                              const std::uint64_t* units,
                                                              const Draws& draws) {
  const Segments segments(device, rows.count(), draws);
  const auto table = device.pool.take<RegressionSums>(segments.count * draws.count);
  launch<replicate_threads>(device, sum_errors, segments.grid(), rows, needs, units, draws,
                            segments, table.get());
  return fetch_merged(device, table, segments, draws.count);
}

}  // namespace cumetrics::kernels::gpu
