#pragma once

#include "kernels/cpu/workers.hpp"
#include "kernels/math/draws.hpp"

namespace cumetrics::kernels::cpu {

/// Writes `draws.word(units[i], octet)` for each i below `count`.
void fill_words(const Draws& draws, const std::uint64_t* units, int count, std::int64_t octet,
                std::uint64_t* words);

Buffer<std::uint64_t> draw_multinomial(Workers& workers, const Draws& draws);

}  // namespace cumetrics::kernels::cpu
