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

/// Calls `keep(point)` for those of a tile's points `first`, `first + step` and so on that the
/// sketch has. `points.at(-1)` precedes the tile, and `next_score` is the following point's.
template <class Points, class Index, class Keep>
CUMETRICS_HOST_DEVICE void sketch_tile(const Points& points, Index count, Index first, Index step,
                                       Counts all, Keep keep) {
  // Cells are never entered twice, so this tells whether any point of a whole run is kept.
  const auto keeps_any = [&](Index from, Index to) {
    const Counts before = points.at(from - 1);
    const Counts after = points.at(to);
    return count_cell(before.tp, all.tp) != count_cell(after.tp, all.tp) ||
           count_cell(before.fp, all.fp) != count_cell(after.fp, all.fp) ||
           score_cell(points.score(larger<Index>(from - 1, 0))) !=
               score_cell(points.next_score(to));
  };
  if (count == 0 || !keeps_any(0, count - 1)) return;
  for (Index i = first; i < count; i += step) {
    if (keeps_any(i, i)) keep(i);
  }
}

}  // namespace cumetrics::kernels
