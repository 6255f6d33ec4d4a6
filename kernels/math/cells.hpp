#pragma once

#include "kernels/math/encoding.hpp"
#include "kernels/math/screening.hpp"

namespace cumetrics::kernels {

/// Where a pair of labels is counted. The labels are the whole numbers from `first`.
///
/// A `full` table has a row for each true class and a column for each predicted one, and a last
/// column for predictions of the ignored label. Otherwise the table is each class's true positives,
/// then its false negatives, then its false positives. Both end in one cell that nobody reads.
struct CellRule {
  double first = 0;
  std::int32_t classes = 0;
  bool full = false;
  /// NaN if there is none.
  double ignore = std::numeric_limits<double>::quiet_NaN();

  CUMETRICS_HOST_DEVICE std::int32_t spare_cell() const {
    return classes * (full ? classes + 1 : 3);
  }
  CUMETRICS_HOST_DEVICE std::int64_t cells() const { return spare_cell() + 1; }

  /// -1 for a label that has no class.
  CUMETRICS_HOST_DEVICE std::int32_t class_of(double label) const {
    const double offset = label - first;
    const double inside = (offset >= 0) & (offset < classes) ? offset : -1;
    const auto index = static_cast<std::int32_t>(inside);
    return static_cast<std::int32_t>(index == inside ? inside : -1);
  }

  /// `predicted` is `classes` for the ignored label.
  CUMETRICS_HOST_DEVICE std::int32_t first_cell(std::int32_t truth, std::int32_t predicted) const {
    return full ? truth * (classes + 1) + predicted : truth + (truth == predicted ? 0 : classes);
  }
  /// Only without `full`.
  CUMETRICS_HOST_DEVICE std::int32_t second_cell(std::int32_t truth, std::int32_t predicted) const {
    return truth == predicted ? spare_cell() : 2 * classes + predicted;
  }
};

struct CellTally {
  RowCounts rows;
  /// The labels of used rows that have no class; those rows were not counted.
  Range<double> strays;
};

CUMETRICS_HOST_DEVICE CellTally merge(const CellTally& a, const CellTally& b) {
  return {merge(a.rows, b.rows), merge(a.strays, b.strays)};
}

struct CellRow {
  std::int32_t first;
  std::int32_t second;
  unsigned faults;
};

/// Adds the row to `tally`. One that is not to be counted gets the spare cell.
CUMETRICS_HOST_DEVICE CellRow screen_cells(const CellRule& rule, double truth, double prediction,
                                           double weight, bool incomplete, bool drop_nan,
                                           CellTally& tally) {
  const unsigned nans =
      flag(Fault::truth_nan, is_nan(truth)) | flag(Fault::prediction_nan, is_nan(prediction));
  const Verdict verdict =
      truth == rule.ignore ? Verdict{Fate::ignored} : screen(nans, weight, incomplete, drop_nan);
  tally.rows.add(verdict.fate);
  const CellRow uncounted{rule.spare_cell(), rule.spare_cell(), verdict.faults};
  if (verdict.fate != Fate::used) return uncounted;
  const std::int32_t actual = rule.class_of(truth);
  const std::int32_t predicted =
      prediction == rule.ignore ? rule.classes : rule.class_of(prediction);
  if (actual < 0) tally.strays = merge(tally.strays, {truth, truth});
  if (predicted < 0) tally.strays = merge(tally.strays, {prediction, prediction});
  if (actual < 0 || predicted < 0) return uncounted;
  return {rule.first_cell(actual, predicted), rule.second_cell(actual, predicted), 0};
}

/// Labels and their classes, by ascending key.
struct Codebook {
  const std::uint64_t* keys;
  const float* codes;
  std::int64_t size;
  Encoding labels;

  static constexpr float unknown = -2;

  /// A float32, so that NaN stays NaN.
  CUMETRICS_HOST_DEVICE float code_of(std::uint64_t key) const {
    if (!labels.numbers.contains(key)) return std::numeric_limits<float>::quiet_NaN();
    const std::int64_t index = last_at_most(keys, size, key);
    return size > 0 && keys[index] == key ? codes[index] : unknown;
  }
};

/// 1 where the label is the column, 0 where it is not, and 2 where either is ignored or missing.
CUMETRICS_HOST_DEVICE std::int8_t one_hot(double label, double column, double ignore) {
  const bool skipped = is_nan(label) | (label == ignore) | (column == ignore);
  return static_cast<std::int8_t>(skipped ? 2 : label == column ? 1 : 0);
}

}  // namespace cumetrics::kernels
