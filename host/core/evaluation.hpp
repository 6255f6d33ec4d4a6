#pragma once

#include <cumetrics/report.hpp>
#include <memory>
#include <vector>

#include "host/core/results.hpp"
#include "host/core/table.hpp"

namespace cumetrics::core {

/// Each slot's value in a series of replicates.
using Replicates = std::vector<std::vector<double>>;

/// One model on one table: a report without intervals for each slice, and what is needed to
/// resample the rows. An evaluation of slices is built from that of all the rows, which has checked
/// them and settled the classes, the threshold and the metrics.
class Evaluation {
 public:
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  virtual ~Evaluation() = default;

  /// Each of the table's rows' class, from 0, or `unused_row`. Tasks without classes have one.
  [[nodiscard]] virtual std::vector<std::int32_t> classes() const = 0;
  /// Call once, and only if the rows' units are not their positions.
  virtual void set_units(const std::uint64_t* units) = 0;
  /// The read of the two classes that a slot is of; null for an average.
  [[nodiscard]] virtual const kernels::BinaryTally* tally_of(std::size_t /*slice*/,
                                                             const Slot&) const {
    return nullptr;
  }
  /// Appends a batch to the series of each slot.
  void resample(std::size_t slice, const kernels::Draws& draws, Replicates& replicates) const;

  const Table table;
  /// The reports' metrics, in order; the points of any bands follow.
  std::vector<Slot> slots;
  /// By slice.
  std::vector<Report> reports;
  std::vector<std::vector<double>> values;
  /// Roughly, the passes over the rows that one batch of replicates takes, and the numbers that it
  /// holds for each replicate beyond the slots.
  std::int64_t passes = 1;
  std::int64_t width = 0;
  /// Whether `set_units` must be called even if the units are the positions.
  bool needs_units = false;

 protected:
  explicit Evaluation(Table rows) : table(std::move(rows)) {}

  /// Each slot in one slice, for the data itself if `draws` is null.
  virtual void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const = 0;

  /// Appends what a report says of its rows and their settings, on any task.
  Report& start_report(Task task, const kernels::RowCounts& counts);
  /// Gives every report its first `reported` slots.
  void fill_reports(std::size_t reported);

  /// The slots' requests, less any that the predictions cannot support.
  std::vector<Request> requests_;
};

/// One report, and the evaluation that it is of.
struct Subject {
  Evaluation* evaluation;
  std::size_t slice;

  [[nodiscard]] Report& report() const { return evaluation->reports[slice]; }
  [[nodiscard]] const std::vector<double>& values() const { return evaluation->values[slice]; }
  [[nodiscard]] std::optional<Share> share(std::size_t slot) const;
};

/// A difference, with the index of each subject and of the metric in each one's report.
struct Contrast {
  Difference difference;
  std::array<std::size_t, 2> subjects;
  std::array<std::size_t, 2> metrics;
};

}  // namespace cumetrics::core
