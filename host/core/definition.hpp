#pragma once

#include <cumetrics/catalog.hpp>
#include <optional>
#include <span>
#include <string>

#include "kernels/backend.hpp"

namespace cumetrics::core {

using kernels::Measure;
using kernels::RowFormula;
using kernels::Term;

/// What an average does with a member that is undefined. Leaving it out must never flatter a model,
/// so that is only for members that the labels leave undefined.
enum class InAverage : std::uint8_t { left_out, zero, undefined };

struct Value {
  double value = undefined;
  /// Why the value is not finite, or what it left out.
  const char* reason = nullptr;
  /// The measure whose step is the metric's operating point.
  const kernels::MeasureResult* picked = nullptr;
  InAverage in_average = InAverage::left_out;
  std::int64_t left_out = 0;
};

inline Value undefined_because(const char* reason, InAverage in_average = InAverage::left_out) {
  return {undefined, reason, nullptr, in_average};
}

inline Value ratio(double part, double whole, const char* reason_if_empty) {
  return whole > 0 ? Value{part / whole} : undefined_because(reason_if_empty);
}

inline constexpr const char* no_rows = "there are no rows to evaluate";
inline constexpr const char* no_positives = "y_true has no positive row";
inline constexpr const char* no_negatives = "y_true has no negative row";

/// The statistics that a formula reads, whether of all the rows or of one replicate. `terms`,
/// `measures` and `results` hold just what the metric's own definition asked for, in that order.
struct Evidence {
  double parameter = 0;
  /// The rows that the terms are over; for a row formula they all count as negatives.
  Confusion cells = {};
  std::span<const double> terms = {};
  kernels::Counts all = {};
  /// The weight of one of those counts.
  double unit = 1;
  std::span<const Measure> measures = {};
  std::span<const kernels::MeasureResult> results = {};
  const kernels::RegressionSums* sums = nullptr;
  const kernels::GroupSums* groups = nullptr;
  /// Each class against the rest.
  std::span<const Confusion> classes = {};
  /// The sum of the definition's `baseline`, and the constant prediction that it is of.
  double baseline = 0;
  double constant = 0;
  /// The evaluated rows for which a row formula is NaN.
  std::int64_t rows_left_out = 0;

  /// A measure as a rate, an area in the unit square, or a score.
  [[nodiscard]] double measured(std::size_t index = 0) const {
    return results[index].value / unit_of(measures[index], all);
  }
};

/// What may follow `@`.
struct Parameter {
  /// What it is and which values it takes, for messages and the documentation.
  std::string_view meaning = {};
  std::string_view example = {};
  bool (*accepts)(double) = nullptr;
  /// The value when none is written; without it, a parameter that is accepted is required.
  std::optional<double> otherwise = {};
};

enum class Task : std::uint8_t { binary, multiclass, multilabel, regression };

/// Which statistics a metric is a formula of.
enum class Family : std::uint8_t {
  threshold,
  ranking,
  probability,
  /// Terms of scores that need not be probabilities.
  margin,
  group,
  /// Every class's counts at once.
  classes,
  /// The AUC of each two classes.
  pairs,
  /// A mean of one number from all the columns of a row.
  rows,
  regression,
};

/// What the predictions of a task with many columns must be.
enum class Demand : std::uint8_t { nothing, scores, threshold, probabilities };

/// A metric that is a share of some rows at one point of a curve. Where those rows all agree, so do
/// their resamples, and the interval must be widened to cover.
struct Share {
  double trials = 0;
  /// The chance that no row at all lies beyond the point. Above the level's tail, the data cannot
  /// bound the metric from below.
  double unseen = 0;
};

/// One metric: what the user reads, the statistics it needs and its formula.
struct Definition {
  std::string_view name;
  std::string_view text;
  Value (*formula)(const Evidence&);
  /// The row formula, if any, that the terms and the measures are of. A regression's measures
  /// are otherwise of the absolute errors.
  std::optional<RowFormula> of_rows = {};
  /// Gives that formula's rows a 0/1 label.
  std::optional<RowFormula::Kind> row_label = {};
  /// The same formula for the best constant prediction.
  std::optional<RowFormula::Kind> baseline = {};
  std::vector<Measure::Kind> measures = {};
  std::vector<Term> (*terms)(double parameter) = nullptr;
  /// `kernels::RegressionNeeds`.
  unsigned needs = 0;
  Demand demand = Demand::nothing;
  Parameter parameter = {};
  std::vector<std::string_view> aliases = {};
  kernels::Range<double> range = {0, 1};
  /// Several outputs give their largest value, not their mean.
  bool largest_over_outputs = false;
  /// `rows` counts each class's rows.
  Share (*share)(double parameter, double value, kernels::Counts rows) = nullptr;
  std::string_view no_interval = {};
  /// Set by the catalog.
  Task task = Task::binary;
  Family family = Family::threshold;
};

inline constexpr kernels::Range<double> non_negative = {0, kernels::infinity};
inline constexpr kernels::Range<double> at_most_one = {-kernels::infinity, 1};

/// As a row formula's `a`: the metric's parameter.
inline constexpr double from_parameter = kernels::infinity;

// The families, in metrics/.
std::vector<Definition> threshold_metrics();
std::vector<Definition> ranking_metrics();
std::vector<Definition> probability_metrics();
std::vector<Definition> margin_metrics();
std::vector<Definition> group_metrics();
std::vector<Definition> class_metrics(Task task);
std::vector<Definition> pair_metrics();
std::vector<Definition> row_metrics(Task task);
std::vector<Definition> regression_metrics();

/// The height of the precision-recall curve, which its band resamples. It is not in the catalog.
const Definition& precision_on_curve();

/// The binary metric with this name, which exists.
const Definition& binary_metric(std::string_view name);

/// The plain sum of a row formula.
std::vector<Term> value_terms(double parameter);

}  // namespace cumetrics::core
