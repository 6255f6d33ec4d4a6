#pragma once

#include <cumetrics/catalog.hpp>

#include <optional>
#include <span>
#include <string>

#include "kernels/backend.hpp"

namespace cumetrics::core {

using kernels::Measure;
using kernels::Term;

struct Value {
  double value = undefined;
  /// Set for a value that is not finite.
  const char* reason = nullptr;
  /// The measure whose step is the metric's operating point.
  const kernels::MeasureResult* picked = nullptr;
};

inline Value undefined_because(const char* reason) { return {undefined, reason}; }

inline Value ratio(double part, double whole, const char* reason_if_empty) {
  return whole > 0 ? Value{part / whole} : undefined_because(reason_if_empty);
}

inline constexpr const char* no_rows = "there are no rows to evaluate";
inline constexpr const char* no_positives = "y_true has no positive row";
inline constexpr const char* no_negatives = "y_true has no negative row";
inline constexpr const char* overflow = "the values are too large for float64 sums; rescale them";

/// The statistics that a formula reads, whether of all the rows or of one replicate. The spans hold
/// just what the metric's own definition asked for, in that order.
struct Evidence {
  double parameter = 0;
  Confusion cells = {};
  std::span<const double> terms = {};
  kernels::Counts all = {};
  std::span<const Measure> measures = {};
  std::span<const kernels::MeasureResult> results = {};
  const kernels::RegressionSums* sums = nullptr;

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
  /// Without this the parameter is required.
  std::optional<double> otherwise = {};
};

enum class Family : std::uint8_t { threshold, ranking, probability, regression };

/// One metric: what the user reads, the statistics it needs and its formula.
struct Definition {
  std::string_view name;
  std::string_view text;
  Value (*formula)(const Evidence&);
  std::vector<Measure::Kind> measures = {};
  std::vector<Term> (*terms)(double parameter) = nullptr;
  /// `kernels::RegressionNeeds`.
  unsigned needs = 0;
  Parameter parameter = {};
  std::vector<std::string_view> aliases = {};
  kernels::Range<double> range = {0, 1};
  bool by_default = false;
  /// Several outputs give their largest value, not their mean.
  bool largest_over_outputs = false;
  std::string_view no_interval = {};
  /// Set by the catalog.
  Family family = Family::threshold;
};

inline constexpr kernels::Range<double> non_negative = {0, kernels::infinity};

std::vector<Definition> threshold_metrics();
std::vector<Definition> ranking_metrics();
std::vector<Definition> probability_metrics();
std::vector<Definition> regression_metrics();

/// The height of the precision-recall curve, which its band resamples. It is not in the catalog.
const Definition& precision_on_curve();

}  // namespace cumetrics::core
