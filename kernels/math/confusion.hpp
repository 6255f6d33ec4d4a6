#pragma once

#include <cumetrics/report.hpp>

#include "kernels/math/encoding.hpp"
#include "kernels/math/screening.hpp"

namespace cumetrics::kernels {

/// How to read binary rows.
struct BinaryRule {
  Encoding labels;
  Encoding scores;
  OptionalKey positive = {};
  OptionalKey ignore = {};
  OptionalKey threshold = {};
  bool logits = false;
};

CUMETRICS_HOST_DEVICE Verdict screen_binary(const BinaryRule& rule, std::uint64_t label,
                                            std::uint64_t score, double weight, bool incomplete,
                                            bool drop_nan) {
  if (rule.ignore.is(label)) return {Fate::ignored};
  return screen(flag(Fault::truth_nan, !rule.labels.numbers.contains(label)) |
                    flag(Fault::prediction_nan, !rule.scores.numbers.contains(score)),
                weight, incomplete, drop_nan);
}

/// What one read of binary rows tells. Everything but `rows` is over the used rows.
struct BinaryTally {
  RowCounts rows;
  std::int64_t positive_rows = 0;
  Confusion confusion;
  Range<std::uint64_t> score_keys;
  /// Two-valued labels leave a single key here.
  Range<std::uint64_t> negative_label_keys;
  /// Empty without weights.
  Range<double> weights;
};

CUMETRICS_HOST_DEVICE Confusion merge(const Confusion& a, const Confusion& b) {
  return {a.tp + b.tp, a.fp + b.fp, a.tn + b.tn, a.fn + b.fn};
}

CUMETRICS_HOST_DEVICE double total(const Confusion& cells) {
  return (cells.tp + cells.fn) + (cells.fp + cells.tn);
}

/// The cells of unweighted rows, from counts that need no branch.
CUMETRICS_HOST_DEVICE Confusion confusion_of(std::int64_t rows, std::int64_t positive,
                                             std::int64_t predicted, std::int64_t both) {
  return {.tp = static_cast<double>(both),
          .fp = static_cast<double>(predicted - both),
          .tn = static_cast<double>(rows - positive - predicted + both),
          .fn = static_cast<double>(positive - both)};
}

CUMETRICS_HOST_DEVICE BinaryTally merge(const BinaryTally& a, const BinaryTally& b) {
  return {merge(a.rows, b.rows),
          a.positive_rows + b.positive_rows,
          merge(a.confusion, b.confusion),
          merge(a.score_keys, b.score_keys),
          merge(a.negative_label_keys, b.negative_label_keys),
          merge(a.weights, b.weights)};
}

}  // namespace cumetrics::kernels
