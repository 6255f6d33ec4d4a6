#pragma once

#include <cumetrics/array.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cumetrics {

/// A label or a threshold: wide enough for every float64, int64 and uint64.
using Number = long double;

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
  /// Keeps the number of units in each class fixed.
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
  std::optional<std::vector<std::string>> metrics = {};
  /// Any of "roc", "pr" and "det". With a `Bootstrap`, the first two get bands.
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
};

struct RegressionOptions {
  /// Names from the catalog; left out, a default set.
  std::optional<std::vector<std::string>> metrics = {};
  std::optional<ArrayView> weights = {};
  /// `drop` leaves out a row that has NaN in any output.
  Missing missing = Missing::error;
  IntervalOptions ci = {};
};

}  // namespace cumetrics
