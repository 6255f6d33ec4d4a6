#pragma once

#include <vector>

#include "kernels/cpu/load.hpp"
#include "kernels/cpu/vectorized.hpp"
#include "kernels/math/measure.hpp"
#include "kernels/math/sketch.hpp"

namespace cumetrics::kernels::cpu {

/// Calls `on_row(closes, rows so far, counts so far)` along a tile, and returns its total.
/// Weighted tiles are both summarised and evaluated through this, so their sums agree to the bit.
template <class Word, class OnRow>
Counts walk_tile(const SortedRows<Word>& sorted, std::int64_t tile, OnRow on_row) {
  const std::int64_t begin = tile * curve_tile;
  const std::int64_t end = smaller(sorted.count, begin + curve_tile);
  Counts total;
  for (std::int64_t row = begin; row < end; ++row) {
    total = total + sorted.counts(row);
    on_row(sorted.closes(row), static_cast<std::uint32_t>(row + 1 - begin), total);
  }
  return total;
}

/// Writes each row's label to bit 0 and whether it closes a point to bit 1; returns the rows.
template <class Word>
int flag_rows(const SortedRows<Word>& sorted, std::int64_t tile, std::uint32_t* flags,
              int tile_size = curve_tile) {
  const std::int64_t begin = tile * tile_size;
  const auto count = static_cast<int>(smaller<std::int64_t>(tile_size, sorted.count - begin));
  const Word* items = sorted.items + begin;
  const int inner = begin + count == sorted.count ? count - 1 : count;
  tabulate(flags, inner, [=](int i) {
    return static_cast<std::uint32_t>((items[i] & 1) | (differ(items[i], items[i + 1]) ? 2 : 0));
  });
  for (const std::int64_t last : {sorted.split - 1 - begin, sorted.count - 1 - begin}) {
    if (last >= 0 && last < count)
      flags[last] = (items[last] & 1) | (sorted.closes(begin + last) ? 2 : 0);
  }
  return count;
}

template <class Word>
Stretch summarise(const SortedRows<Word>& sorted, std::int64_t tile) {
  Stretch stretch;
  if (sorted.weights != nullptr) {
    stretch.total = walk_tile(sorted, tile, [&](bool closes, std::uint32_t, Counts counts) {
      stretch.last_point = closes ? counts : stretch.last_point;
      stretch.points += closes;
    });
    return stretch;
  }
  alignas(64) std::uint32_t flags[curve_tile];
  int rows = flag_rows(sorted, tile, flags);
  auto [positives, points] = vectorized([rows, flag = +flags] {
    std::array<std::uint32_t, 2> sums = {};
    for (int i = 0; i < rows; ++i) sums = {sums[0] + (flag[i] & 1), sums[1] + (flag[i] >> 1)};
    return sums;
  });
  stretch.total = counts_of(rows, static_cast<int>(positives));
  while (points > 0 && flags[rows - 1] < 2) positives -= flags[--rows];
  stretch.last_point = counts_of(rows, static_cast<int>(positives));
  stretch.points = points;
  return stretch;
}

/// The points that close within one tile, after the point that precedes them.
template <class Word>
class TilePoints {
 public:
  TilePoints(const SortedRows<Word>& sorted, const CurveIndex& index, std::int64_t tile)
      : sorted_(sorted), origin_(index.origin(tile)), begin_(tile * curve_tile) {
    double* tp = tp_ + lead;
    double* fp = fp_ + lead;
    tp[-1] = origin_.previous_point().tp;
    fp[-1] = origin_.previous_point().fp;
    if (sorted.weights != nullptr) {
      int points = 0;
      walk_tile(sorted, tile, [&, origin = origin_](bool closes, std::uint32_t rows, Counts local) {
        tp[points] = origin.at(local).tp;
        fp[points] = origin.at(local).fp;
        rows_[points] = rows;
        points += closes;
      });
      count_ = points;
      return;
    }
    alignas(64) std::uint32_t flags[curve_tile + overrun];
    alignas(64) std::uint32_t positives[curve_tile + overrun];
    count_ = count_at_points(flags, flag_rows(sorted, tile, flags), rows_, positives);
    vectorized([tp, fp, start = origin_.at({}), count = count_, rows = +rows_, found = +positives] {
      for (int i = 0; i < count; ++i) {
        const Counts at = start + counts_of(static_cast<int>(rows[i]), static_cast<int>(found[i]));
        tp[i] = at.tp;
        fp[i] = at.fp;
      }
    });
  }

  [[nodiscard]] double reduce(const Measure& measure, const CurveFrame& frame) const {
    double result = measure.identity();
    if (!can_matter(measure, {at(-1), at(count_ - 1)}, frame)) return result;
    with_constant<measure_kinds>(measure.kind, [&]<class Kind>(Kind) {
      result = vectorized([this, x = measure.parameter, frame] {
        const auto value = [&](int i) { return evaluate(Kind::value, x, step<Kind>(i), frame); };
        return Measure{Kind::value}.is_area() ? Lanes{count_}.sum(value) : Lanes{count_}.max(value);
      });
    });
    return result;
  }

  /// The first point where the measure is at least `floor`; there is one.
  [[nodiscard]] Word key_of_first(const Measure& measure, const CurveFrame& frame,
                                  double floor) const {
    int i = 0;
    with_constant<measure_kinds>(measure.kind, [&]<class Kind>(Kind) {
      while (evaluate(Kind::value, measure.parameter, step<Kind>(i), frame) < floor) ++i;
    });
    return sorted_.key(row(i));
  }

  void write(const CurveArrays& curve, Counts all) const {
    const std::int64_t first = origin_.points_before() + 1;
    curve.for_each_rate(all, [&](double* array, auto formula) {
      tabulate(array + first, count_, [this, formula](int i) { return formula(at(i)); });
    });
    double* thresholds = curve[CurveArray::threshold];
    if (thresholds == nullptr) return;
    alignas(64) Word keys[curve_tile];
    for (int i = 0; i < count_; ++i) keys[i] = sorted_.key(row(i));
    decode_keys(sorted_.encoding.dtype, keys, count_, thresholds + first);
  }

  [[nodiscard]] std::vector<Point> sketch(Counts all) const {
    std::vector<Point> kept;
    for_each_kept(*this, 0, count_ - 1, all, [&](int i) {
      kept.push_back({sorted_.key(row(i)), at(i) * sorted_.unit()});
    });
    return kept;
  }

  [[nodiscard]] Counts at(int i) const { return {tp_[lead + i], fp_[lead + i]}; }
  [[nodiscard]] double score(int i) const { return sorted_.score(row(i)); }
  [[nodiscard]] double next_score(int i) const { return sorted_.next_score(row(i)); }

 private:
  /// Room for the preceding point that keeps the rest aligned.
  static constexpr int lead = 8;

  [[nodiscard]] std::int64_t row(int i) const { return begin_ + rows_[i] - 1; }

  template <class Kind>
  [[nodiscard]] Step step(int i) const {
    return {at(i - 1), at(i), Measure{Kind::value}.reads_scores() ? score(i) : 0};
  }

  const SortedRows<Word>& sorted_;
  TileOrigin origin_;
  std::int64_t begin_;
  int count_ = 0;
  alignas(64) double tp_[lead + curve_tile];
  alignas(64) double fp_[lead + curve_tile];
  alignas(64) std::uint32_t rows_[curve_tile + overrun];
};

}  // namespace cumetrics::kernels::cpu
