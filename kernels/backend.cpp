#include "kernels/backend.hpp"

namespace cumetrics::kernels {

BinaryStatistics Executor::rank(const ArrayView& view, bool drop_nan,
                                const BinaryRequest& request) {
  const BinarySegment segment = one_class(view, {}, {}, drop_nan);
  return std::move(binary({&segment, 1}, request)[0]);
}

Partition Executor::partition(const ArrayView& keys, bool drop_nan) {
  const BinaryStatistics ranked =
      rank(keys, drop_nan, {.curve = curve_set(CurveArray::fp), .keep_units = true});
  Partition result{ranked.faults, ranked.ranking.units};
  for (std::int64_t point = 1; point < ranked.curve.length; ++point) {
    result.starts.push_back(static_cast<std::int64_t>(ranked.curve[CurveArray::fp][point]));
  }
  return result;
}

}  // namespace cumetrics::kernels
