#pragma once

#include <cumetrics/context.hpp>
#include <cumetrics/error.hpp>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/math/draws.hpp"
#include "kernels/math/groups.hpp"
#include "kernels/math/intake.hpp"
#include "kernels/math/row_formula.hpp"
#include "kernels/statistics.hpp"
#include "kernels/tuning.hpp"

namespace cumetrics::kernels {

/// The operations over rows that the CPU and CUDA both implement. They return statistics and know
/// no metric. Arrays are in the backend's memory unless noted, and the same call gives the same
/// bits every time.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  /// Makes the backend's device current while the result lives, which every operation needs.
  [[nodiscard]] virtual std::shared_ptr<void> enter() = 0;
  /// Frees scratch that is not in use until at most `bytes` are left.
  virtual void trim(std::size_t bytes) = 0;

  /// From host memory or the backend's own; copies only where it must.
  virtual Column place(const ArrayView& view) = 0;
  virtual Column to_host(const ArrayView& view) = 0;
  /// Allocates nothing, and does not wait for a GPU. With findings, at most `most_transfers`.
  virtual void append(std::span<const Transfer> transfers, const Intake& intake) = 0;

  // One pass over a batch of segments, with one result for each.

  virtual std::vector<BinaryStatistics> binary(std::span<const BinarySegment> segments,
                                               const BinaryRequest& request) = 0;
  virtual std::vector<RegressionStatistics> regression(std::span<const Rows> segments,
                                                       unsigned needs) = 0;
  virtual std::vector<CellStatistics> count_cells(std::span<const Rows> segments,
                                                  const CellRule& rule) = 0;
  /// The rows were ranked by a `group_scores` column.
  virtual std::vector<GroupSums> sum_groups(
      std::span<const SortedRows<std::uint64_t>> segments) = 0;

  // New columns, with one value a row.

  /// uint8: whether any column of any of `views` holds NaN in that row.
  virtual Column find_incomplete(std::span<const ArrayView> views) = 0;
  /// A `RowClass`, for rows without faults.
  virtual Column classes(const Rows& rows, const BinaryRule& rule) = 0;
  /// float64, for one output of rows without faults; NaN where the row is not used.
  virtual Column absolute_errors(const Rows& rows) = 0;
  /// float64; NaN where a score or, if the formula reads it, the truth is NaN.
  virtual Column row_values(const ArrayView& truth, const ArrayView& scores,
                            const RowFormula& formula, const RowRule& rule) = 0;
  /// float32 `Codebook::code_of`; the keys and the codes are in host memory.
  virtual Column encode(const ArrayView& labels, std::span<const std::uint64_t> keys,
                        std::span<const float> codes) = 0;
  /// int8 `kernels::one_hot` for each of `columns` of each row, row after row, as one vector.
  virtual Column one_hot(const ArrayView& labels, std::int64_t columns, double ignore) = 0;
  /// uint64 `grouped_score`, with the groups' keys counted from `first_group`.
  virtual Column group_scores(const ArrayView& groups, std::uint64_t first_group,
                              const ArrayView& scores) = 0;
  /// The `count` rows at `order`, or the first `count` if it is null, one column after another.
  virtual Column gather(const ArrayView& view, const std::uint64_t* order, std::int64_t count) = 0;

  /// Unless a backend has a faster way, these two are a `gather` and a ranking.
  virtual Column arrange(const ArrayView& view, const Partition& partition) {
    return gather(view, partition.order.get(), partition.starts.back());
  }
  virtual Partition partition(const ArrayView& keys, bool drop_nan);
  /// `binary` with the values of `view` as the scores of one class.
  BinaryStatistics rank(const ArrayView& view, bool drop_nan, const BinaryRequest& request);

  // One batch of replicates of one segment. `units` is each row's unit, or null where that is the
  // row's position.

  /// The words of a multinomial batch, for `Draws::table`. `bounds`, in host memory, is where each
  /// stratum's units begin and where the last one's end.
  virtual Buffer<std::uint64_t> draw_multinomial(const Draws& draws,
                                                 std::span<const std::uint32_t> bounds) = 0;
  virtual void renumber(Ranking& ranking, const std::uint64_t* units) = 0;
  /// By replicate, and within a replicate by term.
  virtual std::vector<double> resample_terms(const Rows& rows, const BinaryRule& rule,
                                             std::span<const Term> terms,
                                             const std::uint64_t* units, const Draws& draws) = 0;
  virtual ReplicateCurves resample_curve(const Ranking& ranking, std::span<const Measure> measures,
                                         const Draws& draws) = 0;
  virtual std::vector<RegressionSums> resample_regression(const Rows& rows, unsigned needs,
                                                          const std::uint64_t* units,
                                                          const Draws& draws) = 0;
  /// By cell, and within a cell by replicate. The rule is not `full`.
  virtual std::vector<double> resample_cells(const Rows& rows, const CellRule& rule,
                                             const std::uint64_t* units, const Draws& draws) = 0;
  virtual std::vector<GroupSums> resample_groups(const Ranking& ranking, const Draws& draws) = 0;
};

/// The CPU can also walk one range of a curve that several processes share.
class HostExecutor : public Executor {
 public:
  /// Gives each replicate's window from what the range holds of it.
  using Locate = std::function<std::vector<Window>(std::span<const Stretch>)>;

  /// `binary`, with a window for each segment. Measures are over the steps within the range.
  virtual std::vector<BinaryStatistics> binary_ranges(std::span<const BinarySegment> segments,
                                                      std::span<const Window> windows,
                                                      const BinaryRequest& request) = 0;
  /// `resample_curve` likewise. `locate` is called once, on this thread.
  virtual ReplicateCurves resample_range(const Ranking& ranking, std::span<const Measure> measures,
                                         const Draws& draws, const Locate& locate) = 0;
};

/// A GPU can also work without the host waiting for it, which none of these do.
class DeviceExecutor : public Executor {
 public:
  /// While the result lives no scratch is freed, since that waits for the device.
  [[nodiscard]] virtual std::shared_ptr<void> hold_scratch() = 0;
  virtual Buffer<std::byte> allocate(std::int64_t bytes, bool zeroed) = 0;
  /// Unlike `place`, this needs no pinned memory.
  virtual Column place_small(std::span<const double> values) = 0;
  /// Queues all later work on `stream`, behind the work so far.
  virtual void use_stream(CUstream_st* stream) = 0;
  /// The result tells whether the work so far is done; if asked to, it waits for that.
  virtual std::function<bool(bool wait)> mark() = 0;

  /// Each segment's tally, then its terms, and then its `table_cells` if the request needs a curve,
  /// which it must be able to count. These three take rows without faults.
  virtual std::vector<Queued> queue_binary(std::span<const BinarySegment> segments,
                                           const BinaryRequest& request) = 0;
  virtual std::vector<Queued> queue_regression(std::span<const Rows> segments, unsigned needs) = 0;
  /// The tallies, and then the cells.
  virtual std::vector<Queued> queue_cells(std::span<const Rows> segments, const CellRule& rule) = 0;
  virtual void add(const Queued& totals, const Queued& more) = 0;
};

class DeviceMemoryError : public BackendError {
 public:
  using BackendError::BackendError;
};

/// Values that stand in for their own labels: with no positive label, every row is a negative.
inline BinarySegment one_class(const ArrayView& values, const ArrayView& weights,
                               const ArrayView& incomplete, bool drop_nan) {
  return {{values, values, weights, incomplete, drop_nan},
          {encoding_of(values.dtype), encoding_of(values.dtype)}};
}

/// `tuning` must outlive the executor.
std::unique_ptr<HostExecutor> make_cpu_executor(int threads, const Tuning& tuning);
void describe_cpu(SystemInfo& info);

/// Throws `BackendError` if the device is unusable.
std::unique_ptr<DeviceExecutor> make_cuda_executor(int device, CUstream_st* stream,
                                                   const Tuning& tuning);
/// The ordinal of the calling thread's device. Throws `BackendError` if there is none.
int current_cuda_device();
void describe_cuda(SystemInfo& info);

}  // namespace cumetrics::kernels
