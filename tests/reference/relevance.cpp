#include <algorithm>
#include <cmath>
#include <cstddef>

#include "reference/regression.hpp"

namespace cumetrics::reference {
namespace {

/// Each item gets the mean discount of the places that it and its ties take. A cut of NaN is none.
Real discounted_gain(const std::vector<Real>& relevance, const std::vector<Real>& scores,
                     Real cut) {
  Real gain = 0;
  for (std::size_t item = 0; item < scores.size(); ++item) {
    const auto ahead = std::ranges::count_if(scores, [&](Real x) { return x > scores[item]; });
    const auto tied = std::ranges::count(scores, scores[item]);
    for (auto place = ahead + 1; place <= ahead + tied; ++place) {
      if (place > cut) break;
      gain += relevance[item] / std::log2(static_cast<Real>(place + 1)) / tied;
    }
  }
  return gain;
}

}  // namespace

Value gain_metric(const std::vector<Query>& queries, const Request& request) {
  Mean mean;
  for (const Query& query : queries) {
    Real gain = discounted_gain(query.relevance, query.scores, request.parameter);
    if (request.name == "ndcg") {
      if (std::ranges::min(query.relevance) < 0) return {};
      const Real ideal = discounted_gain(query.relevance, query.relevance, request.parameter);
      gain = ideal > 0 ? gain / ideal : 0;
    }
    mean.add(gain, query.weight);
  }
  return mean.result();
}

}  // namespace cumetrics::reference
