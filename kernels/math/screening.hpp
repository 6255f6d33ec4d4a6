#pragma once

#include <cumetrics/array.hpp>

#include <array>

#include "kernels/math/portable.hpp"

namespace cumetrics::kernels {

/// The columns of one evaluation, all in the backend's memory. Absent ones have no data.
struct Rows {
  ArrayView truth;
  ArrayView prediction;
  ArrayView weights = {};
  /// uint8, non-zero where another column's NaN drops the row.
  ArrayView incomplete = {};
  bool drop_nan = false;

  CUMETRICS_HOST_DEVICE std::int64_t count() const { return truth.rows; }
  CUMETRICS_HOST_DEVICE bool weighted() const { return weights.data != nullptr; }
  [[nodiscard]] Rows output(std::int64_t index) const {
    return {truth.column(index), prediction.column(index), weights, incomplete, drop_nan};
  }
  [[nodiscard]] Rows range(std::int64_t begin, std::int64_t end) const {
    return {truth.range(begin, end), prediction.range(begin, end), weights.range(begin, end),
            incomplete.range(begin, end), drop_nan};
  }
};

enum class Fault : std::uint8_t {
  truth_nan,
  prediction_nan,
  weight_nan,
  truth_infinite,
  prediction_infinite,
  weight_infinite,
  weight_negative,
};
inline constexpr int fault_kinds = 7;

/// A set of faults, one bit each.
CUMETRICS_HOST_DEVICE unsigned flag(Fault fault, bool present = true) {
  return present ? 1U << static_cast<int>(fault) : 0;
}

/// All-zero bytes are the empty value, and both fields of a kind only grow.
struct Faults {
  std::array<std::uint64_t, fault_kinds> count = {};
  std::array<std::uint64_t, fault_kinds> inverted_first_row = {};

  void add(unsigned flags, std::int64_t row) {
    for (int kind = 0; kind < fault_kinds; ++kind) {
      if ((flags >> kind & 1) == 0) continue;
      ++count[kind];
      inverted_first_row[kind] = larger(inverted_first_row[kind], ~static_cast<std::uint64_t>(row));
    }
  }

  [[nodiscard]] bool any() const { return count != Faults{}.count; }
};

inline Faults merge(Faults a, const Faults& b) {
  for (int kind = 0; kind < fault_kinds; ++kind) {
    a.count[kind] += b.count[kind];
    a.inverted_first_row[kind] = larger(a.inverted_first_row[kind], b.inverted_first_row[kind]);
  }
  return a;
}

enum class Fate : std::uint8_t { used, weightless, dropped, ignored, refused };

struct Verdict {
  Fate fate = Fate::used;
  unsigned faults = 0;
};

/// Decides on a row, given the faults of its truth and prediction.
CUMETRICS_HOST_DEVICE Verdict screen(unsigned faults, double weight, bool incomplete,
                                     bool drop_nan) {
  faults |= flag(Fault::weight_nan, is_nan(weight)) |
            flag(Fault::weight_infinite, weight == infinity) |
            flag(Fault::weight_negative, weight < 0);
  const unsigned nans =
      flag(Fault::truth_nan) | flag(Fault::prediction_nan) | flag(Fault::weight_nan);
  const unsigned refused = drop_nan ? faults & ~nans : faults;
  if (refused != 0) return {Fate::refused, refused};
  if (faults != 0 || incomplete) return {Fate::dropped};
  return {weight == 0 ? Fate::weightless : Fate::used};
}

struct RowCounts {
  std::int64_t used = 0;
  std::int64_t dropped = 0;
  std::int64_t ignored = 0;

  CUMETRICS_HOST_DEVICE void add(Fate fate) {
    used += fate == Fate::used;
    dropped += fate == Fate::dropped;
    ignored += fate == Fate::ignored;
  }
};

CUMETRICS_HOST_DEVICE RowCounts merge(RowCounts a, RowCounts b) {
  return {a.used + b.used, a.dropped + b.dropped, a.ignored + b.ignored};
}

/// What a row is to a bootstrap. The used rows of a regression are all `negative`.
enum class RowClass : std::int8_t { unused = -1, negative, positive };

}  // namespace cumetrics::kernels
