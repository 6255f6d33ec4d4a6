#pragma once

#include "kernels/math/elementary.hpp"
#include "kernels/math/encoding.hpp"

namespace cumetrics::kernels {

/// One number from all the columns of a row: NaN to leave the row out, and infinity outside the
/// formula's domain. A column of these is then weighted, sliced and resampled like any other.
struct RowFormula {
  enum class Kind : std::uint8_t {
    // The truth is a column's number.
    predicted_class,
    correct,
    /// The scores ahead of the true class's. Equal ones are ahead from the left, or with a = 1 from
    /// the right.
    true_class_rank,
    /// Whether fewer than `a` scores are ahead, equal ones from the right.
    in_top,
    /// The row's average precision: 1 over the scores that reach the true class's.
    class_precision,
    class_hinge,
    class_loss,
    /// Of a probability that is first clipped to [a, 1 - a].
    clipped_class_loss,
    class_brier,
    confidence,
    /// Whether the scores' sum is more than `a` from 1. It reads no truth.
    sum_is_off,
    /// How far the scores' sum is from 1; infinity if one is outside [0, 1].
    simplex_distance,

    // The truth has a label in each column, positive where it is above 0.
    label_tp,
    label_fp,
    label_fn,
    /// The share of the columns.
    label_errors,
    /// `clipped_class_loss`, summed over the positive labels.
    clipped_label_loss,
    /// Undefined, these two are `a` if the row has an error and otherwise `b`.
    label_precision,
    label_recall,
    /// With beta = a. Undefined, these two are `b`.
    label_fbeta,
    label_jaccard,

    // One column.
    /// With the power a.
    deviance,
    /// The same against the constant prediction b.
    deviance_from_constant,
    /// `deviance` with the powers 1 and 2, at a third of its cost.
    poisson_deviance,
    gamma_deviance,
    /// Over a target of at least a in size.
    floored_relative_error,
    /// The target minus b.
    centered_target,

    // These read the row sorted by falling score.
    /// Undefined, these two are `b`.
    row_auc,
    row_average_precision,
    label_ranking_precision,
    label_ranking_loss,
    coverage,
    /// The truth is each column's gain, and only the top `a` positions count.
    dcg,
    ndcg,
  };

  Kind kind = Kind::predicted_class;
  double a = 0;
  double b = 0;

  CUMETRICS_HOST_DEVICE bool reads_class() const { return kind <= Kind::simplex_distance; }
  CUMETRICS_HOST_DEVICE bool sorts() const { return kind >= Kind::row_auc; }
};
inline constexpr int row_formula_kinds = static_cast<int>(RowFormula::Kind::ndcg) + 1;

inline constexpr double left_out = std::numeric_limits<double>::quiet_NaN();

struct RowRule {
  Encoding scores;
  OptionalKey threshold = {};
  bool logits = false;
  /// The class whose rows are left out.
  double ignore = left_out;
  /// For `ndcg`: each row's `dcg` in the best order.
  const double* ideal = nullptr;
};

CUMETRICS_HOST_DEVICE double exponential(double x) {
  const double small = decay(magnitude(x));
  return x > 0 ? 1 / small : small;
}

/// Tweedie's unit deviance; `p` is not between 0 and 1. A branch on `p` would stop the vectoriser,
/// so every case is computed, and a constant `p` leaves only its own.
CUMETRICS_HOST_DEVICE double deviance(double y, double mean, double p) {
  const auto choose = [](bool first, double a, double b) {
    const std::uint64_t mask = 0 - static_cast<std::uint64_t>(first);
    return bits_as<double>((bits_as<std::uint64_t>(a) & mask) |
                           (bits_as<std::uint64_t>(b) & ~mask));
  };
  const double ratio = y / mean;
  const double excess = (y - mean) / mean;
  const double log_ratio = logarithm(larger(0., ratio), excess - (ratio - 1));
  const double poisson = (y > 0 ? y * log_ratio : 0) - (y - mean);
  const double general = exponential((2 - p) * logarithm(mean)) * (1 / (1 - p)) *
                         ((exponential((2 - p) * log_ratio) - 1) * (1 / (2 - p)) - excess);
  const double half = choose(p == 1, poisson, choose(p == 2, excess - log_ratio, general));
  const double lowest_target = choose(p < 0, -infinity, choose(p < 2, 0, 0x1p-1074));
  const bool in_domain = (mean > 0) & (ratio < infinity) & (y >= lowest_target);
  return choose(p == 0, (y - mean) * (y - mean), in_domain ? 2 * half : infinity);
}

CUMETRICS_HOST_DEVICE double clipped_loss(double probability, double bound) {
  return 0 - logarithm(smaller(1 - bound, larger(bound, probability)));
}

/// A row's class probabilities: its scores, or their softmax.
template <class Row>
class ClassProbabilities {
 public:
  CUMETRICS_HOST_DEVICE ClassProbabilities(const Row& row, bool logits, int top)
      : row_(row), logits_(logits), highest_(row.score(top)) {
    for (int j = 0; logits && j < row.columns; ++j) others_ += j == top ? 0 : decay(deficit(j));
  }

  CUMETRICS_HOST_DEVICE double operator()(int j) const {
    return logits_ ? decay(deficit(j)) / (1 + others_) : row_.score(j);
  }
  CUMETRICS_HOST_DEVICE double loss(int j) const {
    return logits_ ? deficit(j) + logarithm_1p(others_) : 0 - logarithm(row_.score(j));
  }

 private:
  CUMETRICS_HOST_DEVICE double deficit(int j) const {
    return row_.score(j) == highest_ ? 0 : highest_ - row_.score(j);
  }

  const Row& row_;
  bool logits_;
  double highest_;
  double others_ = 0;
};

template <class Row>
CUMETRICS_HOST_DEVICE int top_column(const Row& row) {
  int top = 0;
  std::uint64_t best = row.key(0);
  for (int j = 1; j < row.columns; ++j) {
    const std::uint64_t key = row.key(j);
    top = key < best ? j : top;
    best = smaller(best, key);
  }
  return top;
}

template <class Row>
CUMETRICS_HOST_DEVICE double evaluate_classes(RowFormula::Kind kind, const RowFormula& formula,
                                              const RowRule& rule, const Row& row) {
  using Kind = RowFormula::Kind;
  if (kind == Kind::predicted_class) return top_column(row);
  if (kind == Kind::sum_is_off) {
    double sum = 0;
    for (int j = 0; j < row.columns; ++j) sum += row.score(j);
    return magnitude(sum - 1) > formula.a;
  }
  const double label = row.truth(0);
  if (label == rule.ignore || !(label >= 0 && label < row.columns)) return left_out;
  const auto own = static_cast<int>(label);
  if (kind == Kind::correct) return top_column(row) == own;
  if (kind == Kind::clipped_class_loss) return clipped_loss(row.score(own), formula.a);
  if (kind >= Kind::true_class_rank && kind <= Kind::class_precision) {
    const std::uint64_t key = row.key(own);
    const bool from_left = kind == Kind::true_class_rank && formula.a == 0;
    int ahead = 0;
    for (int j = 0; j < row.columns; ++j) {
      const bool wins_tie = kind == Kind::class_precision || (from_left ? j < own : j > own);
      ahead += (row.key(j) < key) | ((row.key(j) == key) & wins_tie);
    }
    if (kind == Kind::class_precision) return 1. / ahead;
    return kind == Kind::in_top ? ahead < formula.a : ahead;
  }
  if (kind == Kind::class_hinge) {
    double rival = -infinity;
    for (int j = 0; j < row.columns; ++j)
      rival = larger(rival, j == own ? -infinity : row.score(j));
    return rival == row.score(own) ? 1 : larger(0., 1 - (row.score(own) - rival));
  }
  if (kind == Kind::simplex_distance) {
    double sum = 0;
    for (int j = 0; j < row.columns; ++j) {
      sum += (row.score(j) >= 0) & (row.score(j) <= 1) ? row.score(j) : infinity;
    }
    return magnitude(sum - 1);
  }
  const int top = rule.logits || kind == Kind::confidence ? top_column(row) : 0;
  const ClassProbabilities<Row> probability(row, rule.logits, top);
  if (kind == Kind::confidence) return probability(top);
  if (kind == Kind::class_loss) return probability.loss(own);
  double squares = 0;
  for (int j = 0; j < row.columns; ++j) {
    const double gap = (j == own ? 1 : 0) - probability(j);
    squares += gap * gap;
  }
  return squares;
}

template <class Row>
CUMETRICS_HOST_DEVICE double evaluate_labels(RowFormula::Kind kind, const RowFormula& formula,
                                             const RowRule& rule, const Row& row) {
  using Kind = RowFormula::Kind;
  if (kind == Kind::clipped_label_loss) {
    double loss = 0;
    for (int j = 0; j < row.columns; ++j) {
      if (row.truth(j) > 0) loss += clipped_loss(row.score(j), formula.a);
    }
    return loss;
  }
  int actual = 0;
  int predicted = 0;
  int both = 0;
  for (int j = 0; j < row.columns; ++j) {
    const bool reached = rule.threshold.is_reached_by(row.key(j));
    actual += row.truth(j) > 0;
    predicted += reached;
    both += reached & (row.truth(j) > 0);
  }
  const double tp = both;
  const int either = actual + predicted - both;
  const double otherwise = either > 0 ? formula.a : formula.b;
  const double squared_beta = formula.a * formula.a;
  switch (kind) {
    case Kind::label_tp:
      return tp;
    case Kind::label_fp:
      return predicted - tp;
    case Kind::label_fn:
      return actual - tp;
    case Kind::label_errors:
      return (either - tp) / row.columns;
    case Kind::label_precision:
      return predicted > 0 ? tp / predicted : otherwise;
    case Kind::label_recall:
      return actual > 0 ? tp / actual : otherwise;
    case Kind::label_fbeta:
      return either > 0 ? (1 + squared_beta) * tp / (squared_beta * actual + predicted) : formula.b;
    default:
      return either > 0 ? tp / either : formula.b;
  }
}

/// For a row without NaN. `Row` has `columns`, and `truth`, `score` and `key` of a column; `kind`
/// is apart from the formula so that a loop can make it a constant.
template <class Row>
CUMETRICS_HOST_DEVICE double evaluate(RowFormula::Kind kind, const RowFormula& formula,
                                      const RowRule& rule, const Row& row) {
  using Kind = RowFormula::Kind;
  if (kind <= Kind::simplex_distance) return evaluate_classes(kind, formula, rule, row);
  if (kind <= Kind::label_jaccard) return evaluate_labels(kind, formula, rule, row);
  const double target = row.truth(0);
  if (kind == Kind::centered_target) return target - formula.b;
  if (kind == Kind::floored_relative_error) {
    return magnitude(target - row.score(0)) / larger(formula.a, magnitude(target));
  }
  if (kind == Kind::poisson_deviance) return deviance(target, row.score(0), 1);
  if (kind == Kind::gamma_deviance) return deviance(target, row.score(0), 2);
  return deviance(target, kind == Kind::deviance ? row.score(0) : formula.b, formula.a);
}

}  // namespace cumetrics::kernels
