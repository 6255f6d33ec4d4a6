#include <algorithm>
#include <cmath>
#include <cstddef>

#include "reference/binary.hpp"

namespace cumetrics::reference {
namespace {

constexpr std::size_t default_bins = 15;

Real probability(const BinaryRow& row, bool logits) {
  return logits ? 1 / (1 + std::exp(-row.score)) : row.score;
}

/// Minus the logarithm of the probability given to the row's own class.
Real surprise(const BinaryRow& row, bool logits) {
  if (!logits) return row.positive ? -std::log(row.score) : -std::log1p(-row.score);
  const Real against = row.positive ? -row.score : row.score;
  return std::max<Real>(against, 0) + std::log1p(std::exp(-std::abs(against)));
}

template <class Term>
Real mean(const BinaryRows& rows, Term term) {
  Real sum = 0;
  Real weight = 0;
  for (const BinaryRow& row : rows) {
    sum += row.weight * term(row);
    weight += row.weight;
  }
  return ratio(sum, weight);
}

Real share(const BinaryRows& rows, bool positive) {
  return mean(rows, [&](const BinaryRow& row) { return row.positive == positive ? 1.0L : 0.0L; });
}

Real log_loss(const BinaryRows& rows, bool logits, Real bound) {
  const Real least = -std::log1p(-bound);
  const Real most = -std::log(bound);
  return mean(rows,
              [&](const BinaryRow& row) { return std::clamp(surprise(row, logits), least, most); });
}

Real brier(const BinaryRows& rows, bool logits) {
  return mean(rows, [&](const BinaryRow& row) {
    return square(probability(row, logits) - (row.positive ? 1 : 0));
  });
}

Real hinge(const BinaryRow& row) {
  return std::max<Real>(0, 1 - (row.positive ? row.score : -row.score));
}

Real base_entropy(const BinaryRows& rows) {
  const Real rarer = std::min(share(rows, true), share(rows, false));
  return rarer > 0 ? -rarer * std::log(rarer) - (1 - rarer) * std::log1p(-rarer) : 0;
}

Real calibration_error(const BinaryRows& rows, bool logits, std::size_t bins) {
  std::vector<double> inner_edges;
  for (std::size_t bin = 1; bin < bins; ++bin) {
    inner_edges.push_back(static_cast<double>(bin) / static_cast<double>(bins));
  }
  std::vector<Real> gaps(bins);
  Real weight = 0;
  for (const BinaryRow& row : rows) {
    const Real p = probability(row, logits);
    const auto bin = std::ranges::upper_bound(inner_edges, static_cast<double>(p));
    gaps[bin - inner_edges.begin()] += row.weight * (p - (row.positive ? 1 : 0));
    weight += row.weight;
  }
  Real sum = 0;
  for (const Real gap : gaps) sum += std::abs(gap);
  return ratio(sum, weight);
}

}  // namespace

std::optional<Value> probability_metric(const BinaryRows& rows, bool logits,
                                        const Request& request) {
  const std::string& name = request.name;
  const bool plain = std::isnan(request.parameter);
  if (name == "log_loss") return Value{log_loss(rows, logits, plain ? 0 : request.parameter)};
  if (name == "normalized_entropy") {
    return Value{ratio(log_loss(rows, logits, 0), base_entropy(rows))};
  }
  if (name == "d2_log_loss") return Value{1 - ratio(log_loss(rows, logits, 0), base_entropy(rows))};
  if (name == "brier") return Value{brier(rows, logits)};
  if (name == "d2_brier") {
    return Value{1 - ratio(brier(rows, logits), share(rows, true) * share(rows, false))};
  }
  if (name == "hinge_loss") return Value{mean(rows, hinge)};
  if (name == "calibration_ratio") {
    const Real predicted =
        mean(rows, [&](const BinaryRow& row) { return probability(row, logits); });
    return Value{ratio(predicted, share(rows, true))};
  }
  if (name == "ece") {
    const std::size_t bins = plain ? default_bins : static_cast<std::size_t>(request.parameter);
    return Value{calibration_error(rows, logits, bins)};
  }
  return std::nullopt;
}

}  // namespace cumetrics::reference
