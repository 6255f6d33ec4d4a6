#pragma once

#include "kernels/cuda/device.hpp"

// The kernels behind `Executor`, which documents them. The device must be current.
namespace cumetrics::kernels::gpu {

Column find_incomplete(Device& device, std::span<const ArrayView> views);
Column absolute_errors(Device& device, const Rows& rows);
Column classes(Device& device, const Rows& rows, const BinaryRule& rule);
void renumber(Device& device, Ranking& ranking, const std::uint64_t* units);

BinaryStatistics binary(Device& device, const Rows& rows, const BinaryRequest& request);
std::vector<RegressionStatistics> regression(Device& device, const Rows& rows, unsigned needs);

Buffer<std::uint64_t> draw_multinomial(Device& device, const Draws& draws);
std::vector<double> resample_terms(Device& device, const Rows& rows, const BinaryRule& rule,
                                   std::span<const Term> terms, const std::uint64_t* units,
                                   const Draws& draws);
ReplicateCurves resample_curve(Device& device, const Ranking& ranking,
                               std::span<const Measure> measures, const Draws& draws);
std::vector<RegressionSums> resample_regression(Device& device, const Rows& rows, unsigned needs,
                                                const std::uint64_t* units, const Draws& draws);

// Steps of `binary`.

/// Sorts items [0, split) and [split, count) by their low `bits`, each on its own and stably, with
/// the payload if there is one. The sorted values may come back in other buffers.
template <class Word>
void sort_halves(Device& device, Buffer<Word>& items, Buffer<std::uint64_t>& payload,
                 std::int64_t split, std::int64_t count, int bits);

/// Fills in the totals, the measures, the curve and the placements of `result`. `positions` is each
/// sorted row's place among the input's `input_rows`, and is read only for placements.
template <class Word>
void evaluate_curve(Device& device, const SortedRows<Word>& sorted, const std::uint64_t* positions,
                    std::int64_t input_rows, const BinaryRequest& request,
                    BinaryStatistics& result);

}  // namespace cumetrics::kernels::gpu
