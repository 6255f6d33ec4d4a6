#include <algorithm>
#include <cmath>

#include "host/core/definition.hpp"

namespace cumetrics::core {
namespace {

using Kind = Term::Kind;

constexpr double most_bins = 1000;

std::vector<Term> loss_terms(double bound) {
  return {{Kind::loss, -std::log1p(-bound), -std::log(bound)}};
}

std::vector<Term> bin_terms(double bins) {
  std::vector<Term> terms;
  terms.reserve(static_cast<std::size_t>(bins));
  for (int bin = 0; bin < bins; ++bin) {
    terms.push_back({Kind::calibration_gap, bin / bins, (bin + 1) / bins});
  }
  terms.back().b = kernels::infinity;
  return terms;
}

Value mean(const Evidence& e) { return ratio(e.terms[0], kernels::total(e.cells), no_rows); }

Value log_loss(const Evidence& e) {
  const Value loss = mean(e);
  if (!std::isinf(loss.value)) return loss;
  return {loss.value,
          "a row's true class has probability 0; to clip, give a bound, as in log_loss@1e-15"};
}

Value normalized_entropy(const Evidence& e) {
  const double positives = (e.cells.tp + e.cells.fn) / kernels::total(e.cells);
  const double negatives = (e.cells.fp + e.cells.tn) / kernels::total(e.cells);
  if (!(positives > 0)) return undefined_because(no_positives);
  if (!(negatives > 0)) return undefined_because(no_negatives);
  const double rare = std::min(positives, negatives);
  const double entropy = -rare * std::log(rare) - (1 - rare) * std::log1p(-rare);
  const Value loss = log_loss(e);
  return {loss.value / entropy, loss.reason};
}

Value d2_log_loss(const Evidence& e) {
  const Value entropy = normalized_entropy(e);
  return {1 - entropy.value, entropy.reason};
}

Value d2_brier(const Evidence& e) {
  const double positives = e.cells.tp + e.cells.fn;
  const double negatives = e.cells.fp + e.cells.tn;
  if (!(positives > 0)) return undefined_because(no_positives);
  if (!(negatives > 0)) return undefined_because(no_negatives);
  return {1 - e.terms[0] / positives / (negatives / kernels::total(e.cells))};
}

std::vector<Term> squared_error_terms(double) { return {{Kind::squared_error}}; }

Value calibration_ratio(const Evidence& e) {
  return ratio(e.terms[0], e.cells.tp + e.cells.fn, no_positives);
}

Value ece(const Evidence& e) {
  double gaps = 0;
  for (const double gap : e.terms) gaps += std::abs(gap);
  return ratio(gaps, kernels::total(e.cells), no_rows);
}

}  // namespace

std::vector<Definition> probability_metrics() {
  std::vector<Definition> all = {
      {.name = "log_loss",
       .text = "The mean of -ln(probability of the true class). Probabilities are clipped to "
               "[e, 1 - e] only if a bound is given.",
       .formula = log_loss,
       .terms = loss_terms,
       .parameter = {"optional: the bound e, from 0 to 0.5", "log_loss@1e-15",
                     [](double bound) { return bound >= 0 && bound <= 0.5; }, 0.},
       .range = non_negative},
      {.name = "brier",
       .text = "The mean of (label - probability)^2.",
       .formula = mean,
       .terms = squared_error_terms},
      {.name = "normalized_entropy",
       .text = "log_loss over the log loss of always predicting the share of positives.",
       .formula = normalized_entropy,
       .terms = loss_terms,
       .range = non_negative},
      {.name = "d2_log_loss",
       .text = "1 - normalized_entropy.",
       .formula = d2_log_loss,
       .terms = loss_terms,
       .range = at_most_one},
      {.name = "d2_brier",
       .text = "1 - brier over the brier of always predicting the share of positives.",
       .formula = d2_brier,
       .terms = squared_error_terms,
       .range = at_most_one},
      {.name = "calibration_ratio",
       .text = "The sum of the probabilities over the number of positives.",
       .formula = calibration_ratio,
       .terms = [](double) { return std::vector<Term>{{Kind::probability}}; },
       .range = non_negative},
      {.name = "ece",
       .text = "The expected calibration error: the gap between the share of positives and the "
               "mean probability, averaged by weight over equal-width, left-closed bins.",
       .formula = ece,
       .terms = bin_terms,
       .parameter = {"optional: the number of bins, from 1 to 1000; by default 15", "ece@15",
                     [](double bins) {
                       return bins >= 1 && bins <= most_bins && bins == std::floor(bins);
                     },
                     15.},
       .no_interval = "noise only ever adds to it, so a resampled interval misses the value of a "
                      "well calibrated model; brier and calibration_ratio have intervals"},
  };
  for (Definition& definition : all) definition.demand = Demand::probabilities;
  return all;
}

std::vector<Definition> margin_metrics() {
  const auto hinge = [](const Evidence& e) {
    const Value loss = mean(e);
    return std::isinf(loss.value) ? Value{loss.value, "a score is infinite"} : loss;
  };
  return {
      {.name = "hinge_loss",
       .text = "The mean of max(0, 1 - score) over positives and max(0, 1 + score) over negatives.",
       .formula = hinge,
       .terms = [](double) { return std::vector<Term>{{Kind::hinge}}; },
       .range = non_negative}};
}

}  // namespace cumetrics::core
