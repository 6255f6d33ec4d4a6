#pragma once

#include <array>
#include <cumetrics/array.hpp>
#include <memory>
#include <variant>
#include <vector>

#include "kernels/math/cells.hpp"
#include "kernels/math/confusion.hpp"
#include "kernels/math/measure.hpp"
#include "kernels/math/probability.hpp"
#include "kernels/math/regression.hpp"
#include "kernels/pool.hpp"

// What the backends' operations take and return.
namespace cumetrics::kernels {

/// A view that keeps its memory alive. A view of the caller's own array has no owner.
struct Column {
  ArrayView view;
  std::shared_ptr<const void> owner = {};
};

template <class T>
Column column_of(const Buffer<T>& values, std::int64_t rows, int device = host) {
  return {ArrayView(values.get(), rows, device), values};
}

/// `rows` of each of `like`'s columns, one column after another.
inline Column matrix_of(const Buffer<std::byte>& bytes, const ArrayView& like, std::int64_t rows) {
  ArrayView view(bytes.get(), like.dtype, rows, like.device);
  view.columns = like.columns;
  view.column_stride = rows * view.stride;
  return {view, bytes};
}

/// A set of `CurveArray`s, one bit each.
template <class... Arrays>
constexpr unsigned curve_set(Arrays... arrays) {
  return (0U | ... | (1U << static_cast<int>(arrays)));
}

struct CurveBuffers {
  std::array<Buffer<double>, curve_array_kinds> buffers;
  std::int64_t length = 0;

  CurveBuffers() = default;

  template <class Allocate>
  CurveBuffers(unsigned wanted, std::int64_t entries, Allocate allocate) : length(entries) {
    for (int kind = 0; kind < curve_array_kinds; ++kind) {
      if ((wanted >> kind & 1) != 0) buffers[kind] = allocate(entries);
    }
  }

  const Buffer<double>& operator[](CurveArray array) const {
    return buffers[static_cast<int>(array)];
  }

  /// `unit` is the weight of one of the curve's counts.
  [[nodiscard]] CurveArrays arrays(double unit = 1) const {
    CurveArrays result{.unit = unit};
    for (int kind = 0; kind < curve_array_kinds; ++kind) result.arrays[kind] = buffers[kind].get();
    return result;
  }
};

/// A class, a slice or a whole input. The segments of a batch share their dtypes, and are all
/// weighted or all not.
struct BinarySegment {
  Rows rows;
  BinaryRule rule;
};

struct BinaryRequest {
  std::vector<Term> terms = {};
  std::vector<Measure> measures = {};
  /// From `curve_set`.
  unsigned curve = 0;
  bool sketch = false;
  bool keep_ranking = false;
  /// The ranking's units; implies `keep_ranking`.
  bool keep_units = false;
  bool keep_placements = false;
  bool keep_ranks = false;

  [[nodiscard]] bool keeps_ranking() const { return keep_ranking || keep_units; }
  [[nodiscard]] bool scatters() const { return keep_placements || keep_ranks; }
  [[nodiscard]] bool needs_positions() const { return keep_units || scatters(); }
  [[nodiscard]] bool needs_curve() const {
    return !measures.empty() || curve != 0 || sketch || scatters();
  }
  /// Whether a table of counts for each score would do for these rows.
  [[nodiscard]] bool can_count(const Rows& rows) const {
    return size_of(rows.prediction.dtype) <= 2 && !rows.weighted() && needs_curve() &&
           !keeps_ranking() && !scatters();
  }
  [[nodiscard]] bool needs_sort() const { return needs_curve() || keeps_ranking(); }
  /// Placements are read off two of the curve's arrays.
  [[nodiscard]] unsigned curve_to_compute() const {
    return curve | (keep_placements ? curve_set(CurveArray::fpr, CurveArray::fnr) : 0);
  }
};

/// The sorted rows, kept for another walk.
struct Ranking {
  SortedRows<std::uint64_t> sorted;
  Buffer<std::uint64_t> items;
  Buffer<double> weights;
  /// Each sorted row's position in its segment, until `renumber` makes it the row's unit.
  Buffer<std::uint64_t> units;
};

/// With faults in any segment, only the faults are meaningful.
struct BinaryStatistics {
  Faults faults;
  BinaryTally tally;
  std::vector<double> terms;
  /// The curve's totals, in the scaled weights that the measures are in.
  Counts all;
  /// Empty if no row is used, like the curve.
  std::vector<MeasureResult> measures;
  /// In host memory.
  CurveBuffers curve;
  std::vector<Point> sketch;
  Ranking ranking;
  /// For the negatives and the positives: float64 by input row, NaN for all other rows.
  std::array<Column, 2> placements;
  /// uint32 by input row, ordered and tied as the scores are; 0 for rows that are not used.
  Column ranks;
};

struct RegressionStatistics {
  Faults faults;
  RegressionTally tally;
};

struct CellStatistics {
  Faults faults;
  CellTally tally;
  /// In host memory, laid out as the `CellRule` says.
  Buffer<double> cells;
};

/// Rows by falling key, less those whose key is NaN.
struct Partition {
  Faults faults = {};
  /// The rows' positions, in the backend's memory.
  Buffer<std::uint64_t> order = {};
  /// Where each distinct key starts in `order`, and where the last ends.
  std::vector<std::int64_t> starts = {0};
};

/// Results by replicate, and within a replicate by measure.
struct ReplicateCurves {
  std::vector<Counts> all;
  std::vector<double> values;
};

/// Where a range of sorted rows lies in a curve whose other rows are elsewhere.
struct Window {
  /// In the scaled weights, like `all`.
  Stretch before;
  Counts all;
  /// These two are those of `SortedRows`.
  double scale = 1;
  bool open = false;
};

/// Statistics in a GPU's memory, which may not have been computed yet.
struct Queued {
  std::variant<Buffer<double>, Buffer<std::uint64_t>, Buffer<BinaryTally>, Buffer<RegressionTally>,
               Buffer<CellTally>>
      values;
  std::int64_t count = 0;
};

}  // namespace cumetrics::kernels
