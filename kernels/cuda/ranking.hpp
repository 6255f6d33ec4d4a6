#pragma once

#include "kernels/cuda/device.hpp"

namespace cumetrics::kernels::gpu {

/// A segment with at least one used row.
template <class Word>
struct RankedSegment {
  SortedRows<Word> sorted;
  /// Each sorted row's place among the segment's `input_rows`; read only for results by row.
  const std::uint64_t* positions;
  std::int64_t input_rows;
  BinaryStatistics* result;
};

/// Fills in each result's totals, measures, curve and results by row.
template <class Word>
void evaluate_curves(Device& device, std::span<const RankedSegment<Word>> ranked,
                     const BinaryRequest& request);

}  // namespace cumetrics::kernels::gpu
