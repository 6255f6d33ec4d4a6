#pragma once

#include "kernels/cpu/load.hpp"
#include "kernels/cpu/vectorized.hpp"
#include "kernels/math/draws.hpp"

namespace cumetrics::kernels::cpu {

/// Writes `draws.word(units[i], octet)` for each i below `count`.
void fill_words(const Draws& draws, const std::uint64_t* units, int count, std::int64_t octet,
                std::uint64_t* words);

/// Through the mantissa of 2^52, since AVX2 cannot convert 64-bit integers.
inline double draw_in(std::uint64_t word, std::uint64_t lane) {
  return bits_as<double>((word >> 8 * lane & 0xff) | bits_as<std::uint64_t>(0x1p52)) - 0x1p52;
}

/// Calls `body(replicate within the block, weights)` with each row's draw times its own weight,
/// which is 1 where `row_weights` is null.
template <class Position, class Body>
void for_each_replicate(const Draws& draws, std::int64_t block, const std::uint64_t* units,
                        int count, Position position, const double* row_weights, Body body) {
  TileArray<std::uint64_t> tile_units;
  TileArray<std::uint64_t> words;
  TileArray<double> weights;
  for (int i = 0; i < count; ++i) {
    tile_units[i] = units != nullptr ? units[position(i)] : position(i);
  }
  for (int replicate = 0; replicate < replicate_block; ++replicate) {
    if (replicate % 8 == 0) {
      fill_words(draws, tile_units, count, (block * replicate_block + replicate) / 8, words);
    }
    const auto draw = [word = words.values, lane = replicate % 8](int i) {
      return draw_in(word[i], lane);
    };
    if (row_weights != nullptr) {
      tabulate(weights.values, count, [=](int i) { return draw(i) * row_weights[i]; });
    } else {
      tabulate(weights.values, count, draw);
    }
    body(replicate, weights.values);
  }
}

}  // namespace cumetrics::kernels::cpu
