#include "reference/interval.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>

namespace cumetrics::reference {
namespace {

Real size(const std::vector<Real>& values) { return static_cast<Real>(values.size()); }

Real mean(const std::vector<Real>& values) {
  return ratio(std::accumulate(values.begin(), values.end(), Real{0}), size(values));
}

Real count_below(const std::vector<Real>& sorted, Real x) {
  return static_cast<Real>(std::ranges::lower_bound(sorted, x) - sorted.begin());
}

Real count_up_to(const std::vector<Real>& sorted, Real x) {
  return static_cast<Real>(std::ranges::upper_bound(sorted, x) - sorted.begin());
}

Real quantile(const std::vector<Real>& sorted, Real share) {
  if (sorted.empty()) return not_a_number;
  const Real position = share * (size(sorted) - 1);
  return std::lerp(sorted[static_cast<std::size_t>(std::floor(position))],
                   sorted[static_cast<std::size_t>(std::ceil(position))],
                   position - std::floor(position));
}

Real normal_cdf(Real z) { return std::erfc(-z / std::sqrt(Real{2})) / 2; }

Real normal_quantile(Real share) {
  Real low = -40;
  Real high = 40;
  for (int halving = 0; halving < 80; ++halving) {
    const Real middle = (low + high) / 2;
    (normal_cdf(middle) < share ? low : high) = middle;
  }
  return low;
}

Real win(const BinaryRow& positive, const BinaryRow& negative) {
  if (positive.score == negative.score) return 0.5;
  return positive.score > negative.score ? 1 : 0;
}

/// The variance of the mean of `outcome(i, j)` over positive rows i and negative rows j.
Real pair_variance(const BinaryRows& rows,
                   const std::function<Real(std::size_t, std::size_t)>& outcome) {
  std::vector<std::size_t> positives;
  std::vector<std::size_t> negatives;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    (rows[i].positive ? positives : negatives).push_back(i);
  }
  std::vector<Real> by_positive(positives.size());
  std::vector<Real> by_negative(negatives.size());
  for (std::size_t i = 0; i < positives.size(); ++i) {
    for (std::size_t j = 0; j < negatives.size(); ++j) {
      const Real value = outcome(positives[i], negatives[j]);
      by_positive[i] += value;
      by_negative[j] += value;
    }
  }
  for (Real& sum : by_positive) sum /= size(by_negative);
  for (Real& sum : by_negative) sum /= size(by_positive);
  return sample_variance(by_positive) / size(by_positive) +
         sample_variance(by_negative) / size(by_negative);
}

}  // namespace

std::vector<Real> defined_replicates(const std::vector<double>& values) {
  std::vector<Real> defined(values.begin(), values.end());
  std::erase_if(defined, [](Real value) { return std::isnan(value); });
  std::ranges::sort(defined);
  return defined;
}

Real sample_variance(const std::vector<Real>& values) {
  if (values.size() < 2) return not_a_number;
  const Real centre = mean(values);
  Real sum = 0;
  for (const Real value : values) sum += square(value - centre);
  return sum / (size(values) - 1);
}

Limits percentile_limits(const std::vector<Real>& replicates, Real level) {
  return {quantile(replicates, (1 - level) / 2), quantile(replicates, (1 + level) / 2)};
}

Limits basic_limits(const std::vector<Real>& replicates, Real estimate, Real level) {
  const Limits percentile = percentile_limits(replicates, level);
  return {2 * estimate - percentile.high, 2 * estimate - percentile.low};
}

Limits bca_limits(const std::vector<Real>& replicates, Real estimate,
                  const std::vector<Real>& jackknife, Real level) {
  const Real below = (count_below(replicates, estimate) + count_up_to(replicates, estimate)) / 2;
  const Real bias = normal_quantile(below / size(replicates));
  const Real centre = mean(jackknife);
  Real squares = 0;
  Real cubes = 0;
  for (const Real value : jackknife) {
    squares += square(centre - value);
    cubes += square(centre - value) * (centre - value);
  }
  const Real acceleration = squares > 0 ? cubes / (6 * squares * std::sqrt(squares)) : 0;
  const auto limit = [&](Real share) {
    const Real z = bias + normal_quantile(share);
    return quantile(replicates, normal_cdf(bias + z / (1 - acceleration * z)));
  };
  return {limit((1 - level) / 2), limit((1 + level) / 2)};
}

Limits normal_limits(Real estimate, Real standard_error, Real level) {
  return {estimate + normal_quantile((1 - level) / 2) * standard_error,
          estimate + normal_quantile((1 + level) / 2) * standard_error};
}

Real bootstrap_p_value(const std::vector<Real>& differences) {
  const Real rarer =
      std::min(count_up_to(differences, 0), size(differences) - count_below(differences, 0));
  return std::min<Real>(1, 2 * (1 + rarer) / (size(differences) + 1));
}

Real normal_p_value(Real difference, Real standard_error) {
  return 2 * normal_cdf(-std::abs(difference) / standard_error);
}

Real delong_variance(const BinaryRows& rows) {
  return pair_variance(rows, [&](std::size_t i, std::size_t j) { return win(rows[i], rows[j]); });
}

Real delong_variance(const BinaryRows& a, const BinaryRows& b) {
  return pair_variance(
      a, [&](std::size_t i, std::size_t j) { return win(a[i], a[j]) - win(b[i], b[j]); });
}

}  // namespace cumetrics::reference
