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

/// One point of a curve, in the rows' own weights.
struct Point {
  std::uint64_t key = 0;
  Counts at;
};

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
  /// With weights, a power of two that brings their total near 1, so that products cannot overflow.
  double scale = 1;
  Encoding encoding = {};
  /// The last score has more rows elsewhere, so it makes no point here.
  bool open = false;

  CUMETRICS_HOST_DEVICE Word key(std::int64_t row) const {
    return items[row] >> 1 | (row >= split ? top_bit<Word> : 0);
  }
  CUMETRICS_HOST_DEVICE double score(std::int64_t row) const {
    return value_of_key(key(row), encoding);
  }
  CUMETRICS_HOST_DEVICE double next_score(std::int64_t row) const {
    return score(smaller(row + 1, count - 1));
  }
  CUMETRICS_HOST_DEVICE bool positive(std::int64_t row) const { return items[row] & 1; }
  /// Whether the row is the last with its score, and so makes a point.
  CUMETRICS_HOST_DEVICE bool closes(std::int64_t row) const {
    return row + 1 == count ? !open : row + 1 == split || differ(items[row], items[row + 1]);
  }
  CUMETRICS_HOST_DEVICE Counts counts(std::int64_t row) const { return counts(row, positive(row)); }
  CUMETRICS_HOST_DEVICE Counts counts(std::int64_t row, bool is_positive) const {
    const double weight = weights != nullptr ? weights[row] * scale : 1;
    const double tp = static_cast<double>(is_positive) * weight;
    return {tp, weight - tp};
  }
  /// The weight of one of the counts.
  CUMETRICS_HOST_DEVICE double unit() const { return weights != nullptr ? 1 / scale : 1; }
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

enum class CurveArray : std::uint8_t { threshold, fpr, tpr, fnr, precision, tp, fp };
inline constexpr int curve_array_kinds = static_cast<int>(CurveArray::fp) + 1;

/// Arrays with one entry for the curve's origin and one for each point; null where not wanted.
struct CurveArrays {
  double* arrays[curve_array_kinds] = {};
  double unit = 1;

  CUMETRICS_HOST_DEVICE double* operator[](CurveArray array) const {
    return arrays[static_cast<int>(array)];
  }

  /// Calls `write(array, formula)` for each wanted array but the thresholds.
  template <class Write>
  CUMETRICS_HOST_DEVICE void for_each_rate(Counts all, Write write) const {
    const auto offer = [&](CurveArray array, auto formula) {
      if ((*this)[array] != nullptr) write((*this)[array], formula);
    };
    offer(CurveArray::fpr, [=](Counts at) { return at.fp / all.fp; });
    offer(CurveArray::tpr, [=](Counts at) { return at.tp / all.tp; });
    offer(CurveArray::fnr, [=](Counts at) { return (all.tp - at.tp) / all.tp; });
    offer(CurveArray::precision, [](Counts at) { return at.tp / (at.tp + at.fp); });
    offer(CurveArray::tp, [weight = unit](Counts at) { return at.tp * weight; });
    offer(CurveArray::fp, [weight = unit](Counts at) { return at.fp * weight; });
  }

  CUMETRICS_HOST_DEVICE void write_origin(Counts all, Counts origin = {}) const {
    if (double* thresholds = (*this)[CurveArray::threshold]) thresholds[0] = infinity;
    for_each_rate(all, [=](double* array, auto formula) { array[0] = formula(origin); });
  }
};

/// Arrays by input row that each sorted row writes to; null where not wanted.
struct RowResults {
  /// Each sorted row's position.
  const std::uint64_t* positions = nullptr;
  double* negative_placements = nullptr;
  double* positive_placements = nullptr;
  std::uint32_t* ranks = nullptr;

  /// The row is part of the curve's `point`, from 1. Its placement is DeLong's: the share of the
  /// other class that it is ordered wrongly against, ties counting half.
  CUMETRICS_HOST_DEVICE void write(std::int64_t row, bool positive, std::int64_t point,
                                   const CurveArrays& curve) const {
    if (ranks != nullptr) ranks[positions[row]] = ~static_cast<std::uint32_t>(point);
    if (positive_placements == nullptr) return;
    const double* rate = positive ? curve[CurveArray::fpr] : curve[CurveArray::fnr];
    (positive ? positive_placements : negative_placements)[positions[row]] =
        (rate[point - 1] + rate[point]) / 2;
  }
};

}  // namespace cumetrics::kernels
