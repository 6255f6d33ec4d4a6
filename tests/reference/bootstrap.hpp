#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cumetrics::reference {

using PhiloxWords = std::array<std::uint32_t, 4>;

/// Philox4x32-10 (Salmon et al. 2011). The seed's low half is the first word of the key.
PhiloxWords philox(PhiloxWords counter, std::uint64_t seed);

/// How often a unit appears in a Poisson(1) replicate.
int poisson_draw(std::uint64_t seed, std::uint64_t unit, std::uint32_t replicate);

/// How often each of `units` units appears in a multinomial replicate. Draws stay within
/// the strata that `stratum_ends` divides the units into.
std::vector<int> multinomial_draws(std::uint64_t seed, std::uint32_t replicate, std::size_t units,
                                   const std::vector<std::size_t>& stratum_ends = {});

enum class Scheme { multinomial, stratified, poisson };

/// What resampling knows of one evaluated row.
struct Member {
  /// The cluster's id; without clusters, the row's position in the input.
  std::int64_t unit = 0;
  bool positive = false;
};

/// How often each row appears in a replicate.
std::vector<int> resample_counts(const std::vector<Member>& rows, Scheme scheme, std::uint64_t seed,
                                 std::uint32_t replicate);

template <class Row>
std::vector<Row> repeat_rows(const std::vector<Row>& rows, const std::vector<int>& counts) {
  std::vector<Row> repeated;
  for (std::size_t i = 0; i < rows.size(); ++i) repeated.insert(repeated.end(), counts[i], rows[i]);
  return repeated;
}

}  // namespace cumetrics::reference
