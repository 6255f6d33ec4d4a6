#pragma once

#include <cmath>

#include "kernels/math/encoding.hpp"

// A curve has one point for each distinct score: the weight of each class at or above that score.
// Both backends sort the rows, summarise each tile of them, scan the summaries, and then evaluate
// every tile on its own.
namespace cumetrics::kernels {

/// Rows in a tile of sorted rows.
inline constexpr int curve_tile = 2048;

/// Whole numbers, exact, without weights.
struct Counts {
  double tp = 0;
  double fp = 0;
};

CUMETRICS_HOST_DEVICE Counts operator+(Counts a, Counts b) { return {a.tp + b.tp, a.fp + b.fp}; }

CUMETRICS_HOST_DEVICE Counts operator*(Counts a, double times) {
  return {a.tp * times, a.fp * times};
}

CUMETRICS_HOST_DEVICE Counts counts_of(int rows, int positives) {
  return {static_cast<double>(positives), static_cast<double>(rows - positives)};
}

/// A key without its top bit, above the label. Rows are split by that bit before they are sorted,
/// so the label rides along at no cost.
template <class Word>
CUMETRICS_HOST_DEVICE Word pack(Word key, bool positive) {
  return key << 1 | static_cast<Word>(positive);
}

/// Whether two packed items on one side of the split have different scores.
template <class Word>
CUMETRICS_HOST_DEVICE bool differ(Word a, Word b) {
  return (a ^ b) > 1;
}

template <class Word>
inline constexpr Word top_bit = Word{1} << (8 * sizeof(Word) - 1);

/// The used rows by falling score; among equal scores negatives come first.
template <class Word>
struct SortedRows {
  const Word* items = nullptr;
  /// Null without weights.
  const double* weights = nullptr;
  std::int64_t count = 0;
  /// The first row whose key has the top bit.
  std::int64_t split = 0;
  /// A power of two that brings the total weight near 1, so that products cannot overflow.
  double scale = 1;
  Encoding encoding = {};

  CUMETRICS_HOST_DEVICE Word key(std::int64_t row) const {
    return items[row] >> 1 | (row >= split ? top_bit<Word> : 0);
  }
  CUMETRICS_HOST_DEVICE double score(std::int64_t row) const {
    return value_of_key(key(row), encoding);
  }
  CUMETRICS_HOST_DEVICE bool positive(std::int64_t row) const { return items[row] & 1; }
  /// Whether the row is the last with its score, and so makes a point.
  CUMETRICS_HOST_DEVICE bool closes(std::int64_t row) const {
    return row + 1 == count || row + 1 == split || differ(items[row], items[row + 1]);
  }
  CUMETRICS_HOST_DEVICE Counts counts(std::int64_t row) const { return counts(row, positive(row)); }
  CUMETRICS_HOST_DEVICE Counts counts(std::int64_t row, bool is_positive) const {
    const double weight = weights != nullptr ? weights[row] * scale : 1;
    const double tp = static_cast<double>(is_positive) * weight;
    return {tp, weight - tp};
  }
  CUMETRICS_HOST_DEVICE std::int64_t tiles() const { return divide_up(count, curve_tile); }
};

inline double weight_scale(double total_weight) {
  int exponent = 0;
  std::frexp(total_weight, &exponent);
  return std::ldexp(1., smaller(-exponent, 1000));
}

/// A run of sorted rows, counted from its own start.
struct Stretch {
  Counts total;
  /// Meaningless without points.
  Counts last_point;
  std::int64_t points = 0;
};

CUMETRICS_HOST_DEVICE Stretch merge(const Stretch& a, const Stretch& b) {
  return {a.total + b.total, b.points > 0 ? a.total + b.last_point : a.last_point,
          a.points + b.points};
}

/// Replaces each stretch by the merge of those before it, and returns the merge of all.
CUMETRICS_HOST_DEVICE Stretch scan_in_sequence(Stretch* stretches, std::int64_t count) {
  Stretch before;
  for (std::int64_t i = 0; i < count; ++i) {
    const Stretch own = stretches[i];
    stretches[i] = before;
    before = merge(before, own);
  }
  return before;
}

/// Where a tile starts: what precedes its group, and what precedes it within the group. Each level
/// is summed in sequence and added from the inside out. Weighted counts therefore never fall, stay
/// put over rows of the other class, and end exactly at the totals; a tree of sums does none of
/// these, and one flat sequence loses too many digits.
struct TileOrigin {
  Stretch group;
  Stretch tile;

  CUMETRICS_HOST_DEVICE Counts at(Counts local) const { return group.total + (tile.total + local); }
  CUMETRICS_HOST_DEVICE Counts previous_point() const { return merge(group, tile).last_point; }
  CUMETRICS_HOST_DEVICE std::int64_t points_before() const { return group.points + tile.points; }
};

/// The scanned summaries.
struct CurveIndex {
  const Stretch* tiles = nullptr;
  const Stretch* groups = nullptr;
  std::int64_t group_tiles = 0;

  CUMETRICS_HOST_DEVICE TileOrigin origin(std::int64_t tile) const {
    return {groups[tile / group_tiles], tiles[tile]};
  }
};

/// Arrays with one entry for the curve's origin and one for each point; null where not wanted.
struct CurveArrays {
  double* threshold = nullptr;
  double* fpr = nullptr;
  double* tpr = nullptr;
  double* fnr = nullptr;
  double* precision = nullptr;

  /// Calls `write(array, formula)` for each wanted array but the thresholds.
  template <class Write>
  CUMETRICS_HOST_DEVICE void for_each_rate(Counts all, Write write) const {
    if (fpr != nullptr) write(fpr, [=](Counts at) { return at.fp / all.fp; });
    if (tpr != nullptr) write(tpr, [=](Counts at) { return at.tp / all.tp; });
    if (fnr != nullptr) write(fnr, [=](Counts at) { return (all.tp - at.tp) / all.tp; });
    if (precision != nullptr) write(precision, [](Counts at) { return at.tp / (at.tp + at.fp); });
  }

  CUMETRICS_HOST_DEVICE void write_origin(Counts all) const {
    if (threshold != nullptr) threshold[0] = infinity;
    for_each_rate(all, [](double* array, auto formula) { array[0] = formula(Counts{}); });
  }

  /// DeLong's placement of a row at `point` (from 1): the share of the other class that it is
  /// ordered wrongly against, ties counting half.
  CUMETRICS_HOST_DEVICE double placement(std::int64_t point, bool positive) const {
    const double* rate = positive ? fpr : fnr;
    return (rate[point - 1] + rate[point]) / 2;
  }
};

}  // namespace cumetrics::kernels
