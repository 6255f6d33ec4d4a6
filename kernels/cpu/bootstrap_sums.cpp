// Replicates of the statistics that need no order. A tile's row formulas are computed once and
// summed under each replicate's weights, with the rows in the vector lanes.

#include <algorithm>
#include <functional>

#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/probability.hpp"
#include "kernels/cpu/regression.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {

std::vector<double> CpuExecutor::resample_terms(const Rows& rows, const BinaryRule& rule,
                                                std::span<const Term> terms,
                                                const std::uint64_t* units, const Draws& draws) {
  const std::int64_t width = std::ssize(terms);
  const TermNeeds needs = needs_of(terms);
  std::vector<double> sums(workers.chunks(rows.count()) * draws.count * width);
  const auto sum_chunk = [&](auto chunk, auto begin, auto end, auto block) {
    BinaryTile<std::uint64_t> tile(rows, rule);
    ProbabilityTile probabilities;
    const auto values = workers.pool.take<TileArray<double>>(width);
    double* own = &sums[(chunk * draws.count + block * replicate_block) * width];
    Faults none;
    for_each_tile(begin, end, [&](std::int64_t first, int size) {
      tile.read(first, size, none);
      probabilities.prepare(tile, needs);
      const int count = tile.count;
      for (std::int64_t t = 0; t < width; ++t) {
        std::copy_n(probabilities.weighted(terms[t]), count, values[t].values);
      }
      const auto add = [&](int replicate, const double* draw) {
        vectorized([=, term = values.get(), out = own + replicate * width] {
          for (std::int64_t t = 0; t < width; ++t) {
            out[t] += Lanes{count}.sum([&](int i) { return draw[i] * term[t][i]; });
          }
        });
      };
      for_each_replicate(
          draws, block, units, count, [&](int i) { return tile.position(i); }, nullptr, add);
    });
  };
  workers.for_each_chunk(rows.count(), draws.count / replicate_block, sum_chunk);
  return merge_rows(std::move(sums), draws.count * width, std::plus());
}

std::vector<RegressionSums> CpuExecutor::resample_regression(const Rows& rows, unsigned needs,
                                                             const std::uint64_t* units,
                                                             const Draws& draws) {
  std::vector<RegressionSums> sums(workers.chunks(rows.count()) * draws.count);
  const auto sum_chunk = [&](auto chunk, auto begin, auto end, auto block) {
    RegressionTile tile(needs);
    RegressionSums* own = &sums[chunk * draws.count + block * replicate_block];
    Faults none;
    for_each_tile(begin, end, [&](std::int64_t first, int count) {
      tile.read(rows, first, count, none);
      const auto add = [&](int replicate, const double* weights) {
        own[replicate] = merge(own[replicate], tile.sum(weights));
      };
      for_each_replicate(
          draws, block, units, count, [=](int i) { return first + i; }, tile.weights(), add);
    });
  };
  workers.for_each_chunk(rows.count(), draws.count / replicate_block, sum_chunk);
  return merge_rows(std::move(sums), draws.count, merge_statistics);
}

}  // namespace cumetrics::kernels::cpu
