#pragma once

#include <span>

#include "kernels/statistics.hpp"

// Curves that are held as their points, where a sort would hold rows: those of a table of counts,
// and those that an accumulator has merged.
namespace cumetrics::kernels {

inline std::int64_t table_cells(DType scores) { return std::int64_t{2} << 8 * size_of(scores); }

/// From a table with the negatives and then the positives of each key from `first_key`.
std::vector<Point> points_of_table(std::span<const std::uint64_t> table, std::uint64_t first_key);

/// The curve of both curves' rows.
std::vector<Point> merge(std::span<const Point> a, std::span<const Point> b);

/// Fills in the totals, the measures, the curve and the sketch of `result`. There is a point.
void evaluate_points(std::span<const Point> points, const Encoding& encoding, bool weighted,
                     const BinaryRequest& request, BinaryStatistics& result);

}  // namespace cumetrics::kernels
