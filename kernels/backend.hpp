#pragma once

#include <cumetrics/array.hpp>
#include <cumetrics/context.hpp>

#include <memory>
#include <span>
#include <vector>

#include "kernels/math/confusion.hpp"
#include "kernels/math/draws.hpp"
#include "kernels/math/measure.hpp"
#include "kernels/math/probability.hpp"
#include "kernels/math/regression.hpp"
#include "kernels/pool.hpp"
#include "kernels/tuning.hpp"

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

struct WantedCurve {
  bool threshold = false;
  bool fpr = false;
  bool tpr = false;
  bool fnr = false;
  bool precision = false;

  [[nodiscard]] bool any() const { return threshold || fpr || tpr || fnr || precision; }
};

/// One array for each of `CurveArrays`.
struct CurveBuffers {
  Buffer<double> threshold;
  Buffer<double> fpr;
  Buffer<double> tpr;
  Buffer<double> fnr;
  Buffer<double> precision;
  std::int64_t length = 0;

  CurveBuffers() = default;

  template <class Allocate>
  CurveBuffers(const WantedCurve& wanted, std::int64_t entries, Allocate allocate)
      : threshold(wanted.threshold ? allocate(entries) : nullptr),
        fpr(wanted.fpr ? allocate(entries) : nullptr),
        tpr(wanted.tpr ? allocate(entries) : nullptr),
        fnr(wanted.fnr ? allocate(entries) : nullptr),
        precision(wanted.precision ? allocate(entries) : nullptr),
        length(entries) {}

  [[nodiscard]] CurveArrays arrays() const {
    return {threshold.get(), fpr.get(), tpr.get(), fnr.get(), precision.get()};
  }
};

struct BinaryRequest {
  BinaryRule rule = {};
  std::vector<Term> terms = {};
  std::vector<Measure> measures = {};
  WantedCurve curve = {};
  bool keep_ranking = false;
  bool keep_placements = false;

  [[nodiscard]] bool needs_positions() const { return keep_ranking || keep_placements; }
  [[nodiscard]] bool needs_sort() const {
    return !measures.empty() || curve.any() || needs_positions();
  }
  /// Placements are read off two of the curve's arrays.
  [[nodiscard]] WantedCurve curve_to_compute() const {
    return {curve.threshold, curve.fpr || keep_placements, curve.tpr, curve.fnr || keep_placements,
            curve.precision};
  }
};

/// The sorted rows, kept for resampling.
struct Ranking {
  SortedRows<std::uint64_t> sorted;
  Buffer<std::uint64_t> items;
  Buffer<double> weights;
  /// Each sorted row's position in the input, until `renumber` makes it the row's unit.
  Buffer<std::uint64_t> units;
};

/// With faults, nothing else is meaningful.
struct BinaryStatistics {
  Faults faults;
  BinaryTally tally;
  std::vector<double> terms;
  /// The curve's totals, in the scaled weights that the measures are in.
  Counts all;
  std::vector<MeasureResult> measures;
  /// In host memory.
  CurveBuffers curve;
  Ranking ranking;
  /// For the negatives and the positives: float64 by input row, NaN for all other rows.
  std::array<Column, 2> placements;
};

struct RegressionStatistics {
  Faults faults;
  RegressionTally tally;
};

/// Results by replicate, and within a replicate by measure.
struct ReplicateCurves {
  std::vector<Counts> all;
  std::vector<double> values;
};

/// The operations over rows that the CPU and CUDA both implement. They return statistics and know
/// no metric. Arrays are in the backend's memory unless noted, and the same call gives the same
/// bits every time. `units` is each row's unit, or null where that is the row's position.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  /// Frees scratch that is not in use until at most `bytes` are left.
  virtual void trim(std::size_t bytes) = 0;

  /// From host memory or the backend's own; copies only where it must.
  virtual Column place(const ArrayView& view) = 0;
  virtual Column to_host(const ArrayView& view) = 0;

  /// uint8: whether any column of any of `views` holds NaN in that row.
  virtual Column find_incomplete(std::span<const ArrayView> views) = 0;

  virtual BinaryStatistics binary(const Rows& rows, const BinaryRequest& request) = 0;
  /// One entry for each output.
  virtual std::vector<RegressionStatistics> regression(const Rows& rows, unsigned needs) = 0;
  /// float64, for one output of rows without faults; NaN where the row is not used.
  virtual Column absolute_errors(const Rows& rows) = 0;

  /// A `RowClass` a row, for rows without faults.
  virtual Column classes(const Rows& rows, const BinaryRule& rule) = 0;
  /// The words of a multinomial batch, for `Draws::table`.
  virtual Buffer<std::uint64_t> draw_multinomial(const Draws& draws) = 0;
  virtual void renumber(Ranking& ranking, const std::uint64_t* units) = 0;
  /// By replicate, and within a replicate by term.
  virtual std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                             std::span<const Term> terms,
                                             const std::uint64_t* units, const Draws& draws) = 0;
  virtual ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                         const Draws& draws) = 0;
  /// One output, by replicate.
  virtual std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                          const std::uint64_t* units,
                                                          const Draws& draws) = 0;
};

/// `tuning` must outlive the executor.
std::unique_ptr<Executor> make_cpu_executor(int threads, const Tuning& tuning);
void describe_cpu(SystemInfo& info);

/// Throws `BackendError` if the device is unusable.
std::unique_ptr<Executor> make_cuda_executor(int device, CUstream_st* stream, const Tuning& tuning);
/// The ordinal of the calling thread's device. Throws `BackendError` if there is none.
int current_cuda_device();
void describe_cuda(SystemInfo& info);

}  // namespace cumetrics::kernels
