#pragma once

#include "kernels/math/ranking.hpp"

// A sketch is the few points of a curve that a drawing needs. The curve crosses a grid of cells,
// and keeps its first point in each, and its last before the score leaves a cell.
namespace cumetrics::kernels {

/// The cells that one curve can cross.
inline constexpr int most_sketch_points = 48'000;

/// Cells are 1/256 of the distance to the nearer end, where rates go on stretched axes.
CUMETRICS_HOST_DEVICE std::int64_t count_cell(double count, double all) {
  const double rest = all - count;
  const auto cell = bits_as<std::int64_t>(larger(smaller(count, rest), all * 0x1p-30)) >> 44;
  return rest <= 0 ? -1 : count <= rest ? cell : -cell;
}

/// Fine enough for a threshold axis over probabilities or logits.
CUMETRICS_HOST_DEVICE int score_cell(double score) {
  return static_cast<int>((smaller(16., larger(-16., score)) + 16) * 240);
}

/// Whether the sketch has any of a tile's points from `first` to `last`. Cells are never entered
/// twice, so the ends tell. `points.at(-1)` precedes the tile, and `next_score` is the next
/// point's.
template <class Points, class Index>
CUMETRICS_HOST_DEVICE bool keeps_any(const Points& points, Index first, Index last, Counts all) {
  const Counts before = points.at(first - 1);
  const Counts after = points.at(last);
  return count_cell(before.tp, all.tp) != count_cell(after.tp, all.tp) ||
         count_cell(before.fp, all.fp) != count_cell(after.fp, all.fp) ||
         score_cell(points.score(larger<Index>(first - 1, 0))) !=
             score_cell(points.next_score(last));
}

/// Calls `keep(point)` for each of them, in order.
template <class Points, class Index, class Keep>
void for_each_kept(const Points& points, Index first, Index last, Counts all, const Keep& keep) {
  if (first > last || !keeps_any(points, first, last, all)) return;
  if (first == last) return keep(first);
  const Index middle = first + (last - first) / 2;
  for_each_kept(points, first, middle, all, keep);
  for_each_kept(points, middle + 1, last, all, keep);
}

}  // namespace cumetrics::kernels
