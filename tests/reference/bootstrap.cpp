#include "reference/bootstrap.hpp"

#include <algorithm>
#include <utility>

namespace cumetrics::reference {
namespace {

/// 65,536 times the Poisson(1) distribution function, rounded.
constexpr std::array<std::uint64_t, 8> poisson_steps = {24109, 48219, 60273, 64292,
                                                        65296, 65497, 65531, 65535};

std::uint32_t low(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
std::uint32_t high(std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); }

/// The first pair of words for an even index, and the second for an odd one.
std::uint64_t long_word(const PhiloxWords& words, std::uint64_t index) {
  const std::size_t first = index % 2 == 0 ? 0 : 2;
  return words[first] | std::uint64_t{words[first + 1]} << 32;
}

std::size_t scale(std::uint64_t word, std::size_t range) {
  return static_cast<std::size_t>(__uint128_t{word} * range >> 64);
}

}  // namespace

PhiloxWords philox(PhiloxWords counter, std::uint64_t seed) {
  std::uint32_t key0 = low(seed);
  std::uint32_t key1 = high(seed);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {high(second) ^ counter[1] ^ key0, low(second), high(first) ^ counter[3] ^ key1,
               low(first)};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return counter;
}

int poisson_draw(std::uint64_t seed, std::uint64_t unit, std::uint32_t replicate) {
  const PhiloxWords words = philox({low(unit), high(unit), replicate / 8, 0}, seed);
  const std::uint32_t lane = replicate % 8;
  const std::uint64_t bits = long_word(words, lane) >> (16 * (lane / 2)) & 0xFFFF;
  return static_cast<int>(std::ranges::upper_bound(poisson_steps, bits) - poisson_steps.begin());
}

std::vector<int> multinomial_draws(std::uint64_t seed, std::uint32_t replicate, std::size_t units,
                                   const std::vector<std::size_t>& stratum_ends) {
  std::vector<int> counts(units);
  for (std::size_t j = 0; j < units; ++j) {
    const std::uint64_t word =
        units <= 131072 ? std::uint64_t{philox({low(j / 4), 0, replicate, 1}, seed)[j % 4]} << 32
                        : long_word(philox({low(j / 2), high(j / 2), replicate, 1}, seed), j);
    std::size_t begin = 0;
    std::size_t end = units;
    for (const std::size_t bound : stratum_ends) {
      if (bound <= j) begin = std::max(begin, bound);
      if (bound > j) end = std::min(end, bound);
    }
    ++counts[begin + scale(word, end - begin)];
  }
  return counts;
}

std::vector<int> resample_counts(const std::vector<Member>& rows, Scheme scheme, std::uint64_t seed,
                                 std::uint32_t replicate) {
  std::vector<int> counts;
  counts.reserve(rows.size());
  if (scheme == Scheme::poisson) {
    for (const Member& row : rows) {
      counts.push_back(poisson_draw(seed, static_cast<std::uint64_t>(row.unit), replicate));
    }
    return counts;
  }

  using Unit = std::pair<bool, std::int64_t>;
  const auto unit_of = [&](const Member& row) {
    return Unit(scheme == Scheme::stratified && row.positive, row.unit);
  };
  std::vector<Unit> units(rows.size());
  std::ranges::transform(rows, units.begin(), unit_of);
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());

  const auto first_stratum =
      static_cast<std::size_t>(std::ranges::count(units, false, &Unit::first));
  const std::vector<int> draws = multinomial_draws(seed, replicate, units.size(), {first_stratum});
  for (const Member& row : rows) {
    counts.push_back(draws[std::ranges::lower_bound(units, unit_of(row)) - units.begin()]);
  }
  return counts;
}

}  // namespace cumetrics::reference
