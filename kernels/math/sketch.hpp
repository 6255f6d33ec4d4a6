#pragma once

#include "kernels/math/ranking.hpp"

// A sketch is the few points of a curve that a drawing needs. The curve crosses a grid of cells,
// and keeps its first point in each.
namespace cumetrics::kernels {

/// The cells that one curve can cross.
inline constexpr int most_sketch_points = 40'000;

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

/// Cells are never entered twice, so this also tells whether any point between the two is kept.
CUMETRICS_HOST_DEVICE bool changes_cell(Counts from, double from_score, Counts to, double to_score,
                                        Counts all) {
  return count_cell(from.tp, all.tp) != count_cell(to.tp, all.tp) ||
         count_cell(from.fp, all.fp) != count_cell(to.fp, all.fp) ||
         score_cell(from_score) != score_cell(to_score);
}

/// Calls `keep(point)` for those of a tile's points `first`, `first + step` and so on that the
/// sketch has. `points.at(-1)` precedes the tile.
template <class Points, class Keep>
CUMETRICS_HOST_DEVICE void sketch_tile(const Points& points, int count, int first, int step,
                                       Counts all, Keep keep) {
  const auto changes = [&](int from, int to) {
    return changes_cell(points.at(from), points.score(larger(from, 0)), points.at(to),
                        points.score(to), all);
  };
  if (count == 0 || !changes(-1, count - 1)) return;
  for (int i = first; i < count; i += step) {
    if (changes(i - 1, i)) keep(i);
  }
}

}  // namespace cumetrics::kernels
