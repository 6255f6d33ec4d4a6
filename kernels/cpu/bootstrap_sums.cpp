// Replicates of the statistics that need no order. A tile's row formulas are computed once and
// summed under each replicate's weights, with the rows in the vector lanes.

#include <algorithm>

#include "kernels/cpu/bootstrap.hpp"
#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/probability.hpp"
#include "kernels/cpu/regression.hpp"
#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Calls `body(replicate within the block, weights)` with each row's draw times its own weight,
/// which is 1 where `row_weights` is null.
template <class Position, class Body>
void for_each_replicate(const Draws& draws, std::int64_t block, const std::uint64_t* units,
                        int count, Position position, const double* row_weights, Body body) {
  TileArray<std::uint64_t> tile_units;
  TileArray<std::uint64_t> words;
  TileArray<double> weights;
  for (int i = 0; i < count; ++i) {
    tile_units[i] = units != nullptr ? units[position(i)] : position(i);
  }
  for (int replicate = 0; replicate < replicate_block; ++replicate) {
    if (replicate % 8 == 0) {
      fill_words(draws, tile_units, count, (block * replicate_block + replicate) / 8, words);
    }
    const auto draw = [word = words.values, shift = std::uint64_t{8} * (replicate % 8)](int i) {
      return bits_as<double>((word[i] >> shift & 0xff) | bits_as<std::uint64_t>(0x1p52)) - 0x1p52;
    };
    if (row_weights != nullptr) {
      tabulate(weights.values, count, [=](int i) { return draw(i) * row_weights[i]; });
    } else {
      tabulate(weights.values, count, draw);
    }
    body(replicate, weights.values);
  }
}

}  // namespace

std::vector<double> resample_terms(Workers& workers, const Rows& rows, const BinaryRule& rule,
                                   std::span<const Term> terms, const std::uint64_t* units,
                                   const Draws& draws) {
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

std::vector<RegressionSums> resample_regression(Workers& workers, const Rows& rows, unsigned needs,
                                                const std::uint64_t* units, const Draws& draws) {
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
