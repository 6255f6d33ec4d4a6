#pragma once

#include "kernels/math/elementary.hpp"

namespace cumetrics::kernels {

/// A formula of one binary row, to be summed with the rows' weights.
struct Term {
  enum class Kind : std::uint8_t {
    /// The log loss, held within [a, b].
    loss,
    squared_error,
    probability,
    /// Label minus probability, where a <= probability < b.
    calibration_gap,
    hinge,
    /// The score itself, held within [a, b].
    value,
    /// 1 where the score is below a.
    below,
    /// 1 where the label is a and the prediction is b.
    cell,
  };

  Kind kind = Kind::loss;
  double a = 0;
  double b = 0;

  bool operator==(const Term&) const = default;
};

/// Labels and predictions are 0 or 1.
struct ProbabilityRow {
  double label = 0;
  double predicted = 0;
  double score = 0;
  double probability = 0;
  double loss = 0;
};

CUMETRICS_HOST_DEVICE double probability_of_logit(double logit) {
  const double odds = decay(magnitude(logit));
  return (logit >= 0 ? 1 : odds) / (1 + odds);
}

CUMETRICS_HOST_DEVICE double loss_of_logit(double label, double logit) {
  return larger(0., label != 0 ? -logit : logit) + logarithm_1p(decay(magnitude(logit)));
}

CUMETRICS_HOST_DEVICE double loss_of_probability(double label, double probability) {
  const double complement = 1 - probability;
  return 0 - logarithm(label != 0 ? probability : complement,
                       label != 0 ? 0 : (1 - complement) - probability);
}

CUMETRICS_HOST_DEVICE double evaluate(Term::Kind kind, const Term& term,
                                      const ProbabilityRow& row) {
  const double gap = row.label - row.probability;
  switch (kind) {
    case Term::Kind::loss:
      return smaller(term.b, larger(term.a, row.loss));
    case Term::Kind::squared_error:
      return gap * gap;
    case Term::Kind::probability:
      return row.probability;
    case Term::Kind::calibration_gap:
      return ((term.a <= row.probability) & (row.probability < term.b)) ? gap : 0;
    case Term::Kind::hinge:
      return larger(0., 1 - (row.label != 0 ? row.score : -row.score));
    case Term::Kind::value:
      return smaller(term.b, larger(term.a, row.score));
    case Term::Kind::below:
      return row.score < term.a ? 1 : 0;
    default:
      return ((row.label == term.a) & (row.predicted == term.b)) ? 1 : 0;
  }
}
inline constexpr int term_kinds = static_cast<int>(Term::Kind::cell) + 1;

/// Which of a row's costly fields some terms read.
struct TermNeeds {
  bool predicted = false;
  bool score = false;
  bool probability = false;
  bool loss = false;
};

template <class Terms>
TermNeeds needs_of(const Terms& terms) {
  TermNeeds needs;
  for (const Term& term : terms) {
    needs.predicted |= term.kind == Term::Kind::cell;
    needs.loss |= term.kind == Term::Kind::loss;
    needs.score |= term.kind != Term::Kind::cell;
    needs.probability |= term.kind > Term::Kind::loss && term.kind < Term::Kind::hinge;
  }
  return needs;
}

}  // namespace cumetrics::kernels
