#pragma once

#include <map>
#include <string>
#include <variant>

#include "host/core/classes.hpp"
#include "host/core/sketches.hpp"

// The statistics of rows that are no longer kept. They do not depend on the rows' dtypes: scores
// are held as float64 keys, and classes by their labels.
namespace cumetrics::core {

struct BinarySummary {
  kernels::BinaryTally tally;
  std::vector<double> terms;
  /// Empty unless the curve is needed.
  std::vector<kernels::Point> points;
};

struct ClassSummary {
  std::vector<Number> labels;
  /// The cells are `full` for up to this many labels.
  std::int64_t matrix_limit = 0;
  kernels::RowCounts rows;
  std::vector<double> cells;

  [[nodiscard]] kernels::CellRule rule() const {
    return {0, static_cast<std::int32_t>(labels.size()), std::ssize(labels) <= matrix_limit};
  }
};

/// What one pass gave.
using Entry = std::variant<std::vector<BinarySummary>, std::vector<kernels::RegressionTally>,
                           ClassSummary, RowSample>;

/// By "model/name/occurrence".
using Ledger = std::map<std::string, Entry>;

template <class Archive>
void fields(Archive& archive, BinarySummary& summary) {
  archive(summary.tally, summary.terms, summary.points);
}

template <class Archive>
void fields(Archive& archive, ClassSummary& summary) {
  archive(summary.labels, summary.matrix_limit, summary.rows, summary.cells);
}

BinarySummary merge(const BinarySummary& a, const BinarySummary& b);
/// An empty ledger is of no rows. Otherwise an entry that only one has is lost.
Ledger merge(const Ledger& a, const Ledger& b);
std::int64_t bytes_in(const Ledger& ledger);
/// Throws `InputError` for an entry that no evaluation could have made.
void check_entries(const Ledger& ledger);

// Between entries and what the backends give.

inline constexpr unsigned counts_curve = kernels::curve_set(
    kernels::CurveArray::threshold, kernels::CurveArray::tp, kernels::CurveArray::fp);

/// From a `counts_curve`, or from no curve.
std::vector<kernels::Point> points_of_curve(const kernels::CurveBuffers& curve);
std::uint64_t float64_key(double score);
/// With float64 keys for the scores, and none for the labels.
kernels::BinaryTally widened(kernels::BinaryTally tally, const kernels::Encoding& scores);
kernels::BinaryStatistics statistics_of(const BinarySummary& summary, bool weighted,
                                        const kernels::BinaryRequest& request);

std::vector<kernels::RegressionTally> tallies_of(
    std::span<const kernels::RegressionStatistics> statistics);
std::vector<kernels::RegressionStatistics> statistics_of(
    std::span<const kernels::RegressionTally> tallies);

/// `cells` is laid out as `counted.rule` says.
ClassSummary summary_of(const CountedClasses& counted, kernels::RowCounts rows,
                        const double* cells);
/// Fills the one slice of a count that had no rows.
void fill_counts(CountedClasses& counted, const ClassSummary& summary);

}  // namespace cumetrics::core
