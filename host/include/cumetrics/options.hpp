#pragma once

#include <cumetrics/array.hpp>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cumetrics {

/// A label or a threshold: wide enough for every float64, int64 and uint64.
using Number = long double;

/// Names from the catalog, or nothing for the default set. An empty vector asks for no metric.
struct MetricNames : std::optional<std::vector<std::string>> {
  MetricNames() = default;
  MetricNames(std::initializer_list<const char*> names)
      : optional(std::in_place, names.begin(), names.end()) {}
  MetricNames(std::vector<std::string> names) : optional(std::move(names)) {}
};

enum class Missing { error, drop };

enum class Method { percentile, basic, bca };

/// `automatic` is multinomial below 100,000 units (rows or clusters) and when stratified, and
/// Poisson otherwise.
enum class Resampling { automatic, multinomial, poisson };

struct Bootstrap {
  std::int64_t replicates = 2000;
  double level = 0.95;
  Method method = Method::bca;
  Resampling resampling = Resampling::automatic;
  /// Keeps the number of units in each class fixed; for binary and multiclass tasks.
  bool stratified = false;
  /// One id a row; rows that share an id are drawn together.
  std::optional<ArrayView> cluster = {};
  std::uint64_t seed = 0;
};

/// The analytic interval for `roc_auc` and `rank_loss`, on equally weighted rows.
struct DeLong {
  double level = 0.95;
};

using IntervalOptions = std::variant<std::monostate, Bootstrap, DeLong>;

struct BinaryOptions {
  /// Names from the catalog. Left out, a default set, less what the scores cannot support.
  MetricNames metrics = {};
  /// Any of "roc", "pr", "det" and "counts". With a `Bootstrap`, the first two get bands.
  std::vector<std::string> curves = {};
  std::optional<ArrayView> weights = {};
  /// Needed unless the labels are 0/1, -1/1 or booleans.
  std::optional<Number> positive = {};
  std::optional<Number> ignore = {};
  /// A row is predicted positive when `score >= threshold`. The default is 0 for logits and 0.5
  /// for scores in [0, 1]; other scores have none.
  std::optional<Number> threshold = {};
  bool logits = false;
  Missing missing = Missing::error;
  IntervalOptions ci = {};
  /// If the labels are codes for text: what messages call 0, 1 and so on. Needs `positive`.
  std::vector<std::string> label_names = {};
  /// One id a row, for `group_auc`. A bootstrap's clusters default to these groups.
  std::optional<ArrayView> group = {};
  /// One key a row: each distinct key gets a report of its own in `Report::slices`.
  std::optional<ArrayView> by = {};
  /// Whether the report holds `sketches`; by default, if `metrics` is left out or there are
  /// `curves`. If it is true, a `Bootstrap` gives both bands.
  std::optional<bool> sketch = {};
};

struct MulticlassOptions {
  /// Names from the catalog. Left out, a default set, less what the predictions cannot support.
  MetricNames metrics = {};
  /// Any of "roc", "pr" and "det": for each class, micro-averaged and (not "det") macro-averaged.
  std::vector<std::string> curves = {};
  std::optional<ArrayView> weights = {};
  /// The labels of the score columns, in order; by default 0 to k - 1. For hard labels the default
  /// is every label that occurs, ascending. Any other label is an error.
  std::vector<Number> classes = {};
  /// Rows with this label are left out, and so is its class from every average.
  std::optional<Number> ignore = {};
  /// The scores are logits, which a softmax turns into probabilities. Ranking metrics always take
  /// the scores as they are.
  bool logits = false;
  Missing missing = Missing::error;
  IntervalOptions ci = {};
  /// If the labels are codes for text: what reports and messages call 0, 1 and so on.
  std::vector<std::string> label_names = {};
  std::optional<ArrayView> by = {};
  /// Whether the report holds the k x k matrix; by default, for at most 1,000 classes.
  std::optional<bool> confusion_matrix = {};
  /// As for `BinaryOptions`, but by default only for at most 32 classes.
  std::optional<bool> sketch = {};
};

struct MultilabelOptions {
  /// Names from the catalog. Left out, a default set, less what the scores cannot support.
  MetricNames metrics = {};
  /// As for `MulticlassOptions`.
  std::vector<std::string> curves = {};
  std::optional<ArrayView> weights = {};
  /// As for `BinaryOptions`; one threshold serves every label.
  std::optional<Number> threshold = {};
  bool logits = false;
  /// `drop` leaves out a row that has NaN in any column.
  Missing missing = Missing::error;
  IntervalOptions ci = {};
  /// What reports call the columns; by default 0 to k - 1.
  std::vector<std::string> label_names = {};
  std::optional<ArrayView> by = {};
  /// As for `MulticlassOptions`.
  std::optional<bool> sketch = {};
};

struct RegressionOptions {
  /// Names from the catalog; left out, a default set.
  MetricNames metrics = {};
  std::optional<ArrayView> weights = {};
  /// `drop` leaves out a row that has NaN in any output.
  Missing missing = Missing::error;
  IntervalOptions ci = {};
  std::optional<ArrayView> by = {};
  /// Whether the report holds `sketches`; by default, if `metrics` is left out.
  std::optional<bool> sketch = {};
};

using TaskOptions =
    std::variant<BinaryOptions, MulticlassOptions, MultilabelOptions, RegressionOptions>;

}  // namespace cumetrics
