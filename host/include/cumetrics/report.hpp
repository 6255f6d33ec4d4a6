#pragma once

#include <cumetrics/array.hpp>
#include <cumetrics/context.hpp>
#include <cumetrics/options.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cumetrics {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

struct Interval {
  double low = undefined;
  double high = undefined;
  double standard_error = undefined;
  /// Why the limits are undefined or degenerate; otherwise empty.
  std::string reason = {};
  /// The interval has no width, and so does not measure the uncertainty.
  bool degenerate = false;
  /// The value in each bootstrap replicate, NaN where it is undefined.
  std::vector<double> replicates = {};
  std::int64_t undefined_replicates = 0;
};

struct Metric {
  /// As it was requested. A metric without an average gives one entry a class, as "f1[cat]".
  std::string name = {};
  double value = undefined;
  /// Why the value is NaN or infinite, or what an average left out; otherwise empty.
  std::string reason = {};
  /// The operating point that the metric picked. Infinity: no row is predicted positive.
  std::optional<Number> threshold = {};
  /// For an average over regression outputs, classes or matrices: each one's value.
  std::vector<double> members = {};
  /// The outputs, classes, pairs, groups or rows that an average left out as undefined.
  std::int64_t left_out = 0;
  /// Present whenever `ci` was given.
  std::optional<Interval> interval = {};
};

/// Named arrays of one length.
struct Curve {
  std::map<std::string, Series, std::less<>> arrays = {};
  /// Why some arrays hold NaN; otherwise empty.
  std::string reason = {};

  /// Throws `std::out_of_range` for an unknown name.
  [[nodiscard]] const Series& at(std::string_view name) const;
};

/// Rows, or their total weight, in each cell. Unweighted counts are exact.
struct Confusion {
  double tp = 0;
  double fp = 0;
  double tn = 0;
  double fn = 0;
};

/// What shaped a report, with every default resolved.
struct Settings {
  bool weighted = false;
  Missing missing = Missing::error;
  std::optional<Number> positive = {};
  std::optional<Number> ignore = {};
  std::optional<Number> threshold = {};
  bool logits = false;
  /// A `Bootstrap` here has its resampling resolved and no view of the clusters.
  IntervalOptions ci = {};
  /// How many clusters were resampled; 0 if rows were.
  std::int64_t clusters = 0;
};

struct Slice;

struct Report {
  std::string task;
  Backend backend = Backend::cpu;
  /// Rows evaluated: not ignored, dropped or of weight zero.
  std::int64_t rows = 0;
  std::int64_t dropped = 0;
  std::int64_t ignored = 0;
  /// In the order requested, without repeats.
  std::vector<Metric> metrics;
  /// Present for binary reports that have a threshold.
  std::optional<Confusion> confusion;
  /// For many classes or labels: what each is, and its counts against the rest if there are
  /// predictions. An ignored label is not among them.
  std::vector<Number> classes;
  std::vector<Confusion> class_confusion;
  /// For multiclass: one row a true class and one column a predicted class, row after row.
  Series confusion_matrix;
  /// By falling threshold, one point for each distinct score.
  /// "roc": `fpr`, `tpr`, `thresholds`. "det": `fpr`, `fnr`, `thresholds`. Both start with the
  /// point that predicts no row positive, at infinity. "pr": `recall`, `precision`, `thresholds`.
  /// "counts": `tp`, `fp`, `thresholds`. For many classes the names are "roc[cat]", "roc_micro" and
  /// "roc_macro"; the last has no thresholds, and lies on a grid of 1,001 `fpr` or `recall`.
  std::map<std::string, Curve, std::less<>> curves;
  /// On a fixed grid. "roc": `fpr`, `tpr`; "pr": `recall`, `precision`; and for both `low`, `high`
  /// (pointwise), `simultaneous_low` and `simultaneous_high`.
  std::map<std::string, Curve, std::less<>> bands;
  /// What a drawing needs, in a bounded size; slices have none. Binary has one named "": the
  /// "counts" curve, thinned to at most 48,000 of its points. Many classes have one such for each,
  /// named by its position. Regression has one for each of its first 8 outputs, with `actual` and
  /// `predicted` of at most 10,000 evenly spread rows.
  std::map<std::string, Curve, std::less<>> sketches;
  Settings settings;
  /// With `by`: by ascending key, leaving out keys that have no evaluated row.
  std::vector<Slice> slices;

  /// Each throws `std::out_of_range`, listing what the report holds. Aliases find their metric.
  [[nodiscard]] const Metric& at(std::string_view name) const;
  [[nodiscard]] const Curve& curve(std::string_view name) const;
  [[nodiscard]] const Curve& band(std::string_view name) const;
};

struct Slice {
  Number key = 0;
  Report report;
};

/// Model `a` minus model `b`.
struct Difference {
  std::string a;
  std::string b;
  std::string metric;
  double value = undefined;
  /// Two-sided and unadjusted; NaN where the interval is absent or undefined.
  double p_value = undefined;
  /// Why the value is undefined; otherwise empty.
  std::string reason = {};
  std::optional<Interval> interval = {};
  /// Absent for all the rows.
  std::optional<Number> slice = {};

  /// `b` minus `a`.
  [[nodiscard]] Difference reversed() const;
};

struct Comparison {
  std::vector<std::string> models;
  /// One for each model.
  std::vector<Report> reports;
  /// For each pair with `a` before `b`, and each metric that both have: over all the rows, and
  /// then in each slice.
  std::vector<Difference> differences;

  /// Each throws `std::out_of_range` for an unknown name.
  [[nodiscard]] const Report& at(std::string_view model) const;
  /// The two models may come in either order.
  [[nodiscard]] Difference difference(std::string_view a, std::string_view b,
                                      std::string_view metric,
                                      std::optional<Number> slice = {}) const;
};

}  // namespace cumetrics
