#pragma once

#include "kernels/math/measure.hpp"
#include "kernels/math/row_formula.hpp"

namespace cumetrics::kernels {

/// What DCG multiplies the gain at a position by, from 0.
CUMETRICS_HOST_DEVICE double rank_discount(int position) {
  return (ln2_high + ln2_low) / logarithm(position + 2.);
}

/// Where a stable sort would put column `own`. For a short row, counting beats sorting.
template <class Key>
CUMETRICS_HOST_DEVICE std::int64_t sorted_place(Key key_of, int columns, int own) {
  const std::uint64_t key = key_of(own);
  std::int64_t place = 0;
  for (int j = 0; j < columns; ++j) {
    const std::uint64_t other = key_of(j);
    place += (other < key) | ((other == key) & (j < own));
  }
  return place;
}

/// The columns of one row by falling score.
struct RankedRow {
  const std::uint64_t* keys;
  /// The bits of each column's truth as a float64.
  const std::uint64_t* truths;
  int columns;

  CUMETRICS_HOST_DEVICE double truth(int j) const { return bits_as<double>(truths[j]); }
  CUMETRICS_HOST_DEVICE bool closes(int j) const {
    return j + 1 == columns || keys[j] != keys[j + 1];
  }
};

/// Tied columns share their positions' discounts.
template <class Discount>
CUMETRICS_HOST_DEVICE double discounted_gain(const RankedRow& row, double top, Discount discount) {
  double total = 0;
  double gains = 0;
  double discounts = 0;
  for (int j = 0, tied = 1; j < row.columns && j - tied + 1 < top; ++j, ++tied) {
    gains += row.truth(j);
    discounts += j < top ? discount(j) : 0;
    if (!row.closes(j)) continue;
    total += (tied > 1 ? gains / tied : gains) * discounts;
    gains = discounts = 0;
    tied = 0;
  }
  return total;
}

/// For the formulas that sort, on a row without NaN. `ideal` is read only for `ndcg`.
template <class Discount>
CUMETRICS_HOST_DEVICE double evaluate_ranked(const RowFormula& formula, const RankedRow& row,
                                             double ideal, Discount discount) {
  using Kind = RowFormula::Kind;
  if (formula.kind == Kind::dcg) return discounted_gain(row, formula.a, discount);
  if (formula.kind == Kind::ndcg) {
    for (int j = 0; j < row.columns; ++j) {
      if (row.truth(j) < 0) return infinity;
    }
    return ideal > 0 ? discounted_gain(row, formula.a, discount) / ideal : 0;
  }

  Step step;
  double discordant = 0;
  double lost_or_tied = 0;
  double precision = 0;
  double depth = 0;
  for (int j = 0; j < row.columns; ++j) {
    step.after = step.after + counts_of(1, row.truth(j) > 0);
    if (!row.closes(j)) continue;
    discordant += evaluate(Measure::Kind::discordant_area, 0, step, {});
    precision += evaluate(Measure::Kind::precision_area, 0, step, {});
    lost_or_tied += (step.after.tp - step.before.tp) * step.after.fp;
    depth = step.after.tp > step.before.tp ? j + 1 : depth;
    step.before = step.after;
  }
  const double positives = step.after.tp;
  const double pairs = positives * step.after.fp;
  switch (formula.kind) {
    case Kind::row_auc:
      return pairs > 0 ? 1 - discordant / (2 * pairs) : formula.b;
    case Kind::row_average_precision:
      return positives > 0 ? precision / positives : formula.b;
    case Kind::label_ranking_precision:
      return positives > 0 ? precision / positives : 1;
    case Kind::label_ranking_loss:
      return pairs > 0 ? lost_or_tied / pairs : 0;
    default:
      return depth;
  }
}

}  // namespace cumetrics::kernels
