#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/workers.hpp"

namespace cumetrics::kernels::cpu {

/// Fills in the totals, the measures, the curve and the placements of `result`. `positions` is each
/// sorted row's place among the input's `input_rows`, and is read only for placements. `window` is
/// null for a whole curve.
template <class Word>
void evaluate_curve(Workers& workers, const SortedRows<Word>& sorted, const Window* window,
                    const std::uint64_t* positions, std::int64_t input_rows,
                    const BinaryRequest& request, BinaryStatistics& result);

}  // namespace cumetrics::kernels::cpu
