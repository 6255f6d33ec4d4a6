#pragma once

#include <array>

#include "kernels/math/portable.hpp"

// A draw is how often a replicate takes a unit (a row or a cluster). The draws of eight consecutive
// replicates, an octet, travel as the bytes of one word.
namespace cumetrics::kernels {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
struct Philox {
  static constexpr int rounds = 10;
  static constexpr std::uint32_t multiplier0 = 0xD2511F53;
  static constexpr std::uint32_t multiplier1 = 0xCD9E8D57;
  static constexpr std::uint32_t key_step0 = 0x9E3779B9;
  static constexpr std::uint32_t key_step1 = 0xBB67AE85;

  /// The last word of the counter, which keeps the uses of one seed apart.
  static constexpr std::uint32_t poisson_stream = 0;
  static constexpr std::uint32_t multinomial_stream = 1;
};

/// The counter is (`index`, `sequence`, `stream`); its four output words come back as two.
CUMETRICS_HOST_DEVICE std::array<std::uint64_t, 2> philox(std::uint64_t key, std::uint64_t index,
                                                          std::uint32_t sequence,
                                                          std::uint32_t stream) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
  auto x0 = static_cast<std::uint32_t>(index);
  auto x1 = static_cast<std::uint32_t>(index >> 32);
  std::uint32_t x2 = sequence;
  std::uint32_t x3 = stream;
  for (int round = 0; round < Philox::rounds; ++round) {
    const std::uint64_t product0 = std::uint64_t{Philox::multiplier0} * x0;
    const std::uint64_t product1 = std::uint64_t{Philox::multiplier1} * x2;
    x0 = static_cast<std::uint32_t>(product1 >> 32) ^ x1 ^ key0;
    x1 = static_cast<std::uint32_t>(product1);
    x2 = static_cast<std::uint32_t>(product0 >> 32) ^ x3 ^ key1;
    x3 = static_cast<std::uint32_t>(product0);
    key0 += Philox::key_step0;
    key1 += Philox::key_step1;
  }
  return {x0 | std::uint64_t{x1} << 32, x2 | std::uint64_t{x3} << 32};
}

/// The Poisson(1) distribution function in 65,536ths. A draw is the number of these that 16 random
/// bits reach; its mean is exactly 1.
CUMETRICS_HOST_DEVICE constexpr std::array<std::uint16_t, 8> poisson_steps() {
  return {24109, 48219, 60273, 64292, 65296, 65497, 65531, 65535};
}

CUMETRICS_HOST_DEVICE std::uint64_t poisson_octet(std::uint64_t seed, std::uint64_t unit,
                                                  std::uint32_t octet) {
  const auto words = philox(seed, unit, octet, Philox::poisson_stream);
  constexpr auto steps = poisson_steps();
  // Two samples share a word, each with room above it for the carry that says "reached".
  constexpr std::uint64_t ones = 0x0000000100000001;
  std::uint64_t draws = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const std::uint64_t samples = words[byte % 2] >> (byte / 2 * 16) & ones * 0xffff;
    std::uint64_t reached = 0;
    for (int k = 0; k < 8; ++k) reached += (samples + ones * (0x10000 - steps[k])) & ones << 16;
    draws |= reached >> 16 << (8 * byte);
  }
  return draws;
}

/// Units numbered from 0, as the jackknife divides them. Unless there are two strata, `first` is 0.
struct Strata {
  /// 0 where units are known by their ids alone.
  std::uint64_t units = 0;
  std::uint64_t first = 0;

  /// Where the stratum of a unit begins, and its size.
  CUMETRICS_HOST_DEVICE std::uint64_t begin(std::uint64_t unit) const {
    return unit < first ? 0 : first;
  }
  CUMETRICS_HOST_DEVICE std::uint64_t size(std::uint64_t unit) const {
    return unit < first ? first : units - first;
  }
};

/// Multinomial draws from one call of Philox. 32 bits pick among up to 2^17 units as evenly as 16
/// bits draw from the Poisson; more units take 64.
CUMETRICS_HOST_DEVICE int draws_per_call(std::uint64_t units) { return units <= 1 << 17 ? 4 : 2; }

/// The unit from `begin` to `end` that the halves of a 64-bit fraction pick. A multinomial
/// replicate makes one draw for each unit, numbered alike, within that unit's stratum.
CUMETRICS_HOST_DEVICE std::uint32_t pick(std::uint32_t begin, std::uint32_t end, std::uint32_t high,
                                         std::uint32_t low = 0) {
  const std::uint32_t count = end - begin;
  const std::uint64_t product = std::uint64_t{high} * count + (std::uint64_t{low} * count >> 32);
  return begin + static_cast<std::uint32_t>(product >> 32);
}

/// The groups of the jackknife behind BCa's acceleration. Two strata take half of them each.
inline constexpr int jackknife_groups = 128;

/// A small stratum has a group for each unit; a larger one is dealt out by a hash, because dealing
/// in turn would make the groups of sorted rows alike.
CUMETRICS_HOST_DEVICE std::uint64_t jackknife_group(const Strata& strata, std::uint64_t unit) {
  const std::uint64_t groups = strata.first > 0 ? jackknife_groups / 2 : jackknife_groups;
  std::uint64_t hash = unit * 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9;
  const bool each_alone = (strata.units > 0) & (strata.size(unit) <= groups);
  return (strata.begin(unit) > 0 ? groups : 0) +
         (each_alone ? unit - strata.begin(unit) : hash >> 48 & (groups - 1));
}

/// Replicates come in batches that start at a multiple of this.
inline constexpr int replicate_block = 32;

/// A batch of replicates.
struct Draws {
  enum class Kind : std::uint8_t { poisson, multinomial, jackknife };

  Kind kind = Kind::poisson;
  std::uint64_t seed = 0;
  Strata strata = {};
  /// Both are multiples of `replicate_block`.
  std::int64_t first = 0;
  std::int64_t count = 0;
  /// The multinomial's words, by octet and then by unit. No unit is ever drawn 256 times: the
  /// chance is below 1e-500.
  const std::uint64_t* table = nullptr;

  /// `octet` counts from the start of the batch.
  CUMETRICS_HOST_DEVICE std::uint64_t word(std::uint64_t unit, std::int64_t octet) const {
    if (kind == Kind::multinomial) return multinomial_word(unit, octet);
    if (kind == Kind::jackknife) return jackknife_word(unit, octet);
    return poisson_octet(seed, unit, static_cast<std::uint32_t>(first / 8 + octet));
  }

  CUMETRICS_HOST_DEVICE std::uint64_t multinomial_word(std::uint64_t unit,
                                                       std::int64_t octet) const {
    return table[octet * strata.units + unit];
  }

  /// Replicate g takes every unit once, but for those of group g.
  CUMETRICS_HOST_DEVICE std::uint64_t jackknife_word(std::uint64_t unit, std::int64_t octet) const {
    const std::uint64_t lane = jackknife_group(strata, unit) - (first + 8 * octet);
    return 0x0101010101010101 ^ static_cast<std::uint64_t>(lane < 8) << lane % 8 * 8;
  }
};

}  // namespace cumetrics::kernels
