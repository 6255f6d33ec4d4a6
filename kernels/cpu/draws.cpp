#include "kernels/cpu/draws.hpp"

#include <algorithm>

#include "kernels/cpu/load.hpp"
#include "kernels/cpu/vectorized.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/draws.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cumetrics::kernels::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::ScalableTag<std::uint64_t>;
using Words = hn::Vec<Wide>;

/// The product of the low halves.
HWY_INLINE Words multiply(Words a, Words b) {
  const hn::Repartition<std::uint32_t, Wide> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
}

/// `philox` with a counter in each lane. Only the low half of each x is meaningful: the multiply
/// ignores the rest, which saves masking it.
HWY_INLINE void philox(std::uint64_t key, Words index, std::uint32_t sequence, std::uint32_t stream,
                       Words& first, Words& second) {
  const Wide d;
  std::uint64_t key0 = key;
  std::uint64_t key1 = key >> 32;
  Words x0 = index;
  Words x1 = hn::ShiftRight<32>(index);
  Words x2 = hn::Set(d, sequence);
  Words x3 = hn::Set(d, stream);
#pragma GCC unroll 10
  for (int round = 0; round < Philox::rounds; ++round) {
    const Words product0 = multiply(x0, hn::Set(d, Philox::multiplier0));
    const Words product1 = multiply(x2, hn::Set(d, Philox::multiplier1));
    x0 = hn::Xor3(hn::ShiftRight<32>(product1), x1, hn::Set(d, key0));
    x1 = product1;
    x2 = hn::Xor3(hn::ShiftRight<32>(product0), x3, hn::Set(d, key1));
    x3 = product0;
    key0 += Philox::key_step0;
    key1 += Philox::key_step1;
  }
  first = hn::OrAnd(hn::ShiftLeft<32>(x1), x0, hn::Set(d, 0xffffffff));
  second = hn::OrAnd(hn::ShiftLeft<32>(x3), x2, hn::Set(d, 0xffffffff));
}

HWY_INLINE Words poisson_draws(Words random) {
  const hn::Repartition<std::int16_t, Wide> d;
  const auto samples = hn::Xor(hn::BitCast(d, random), hn::Set(d, -0x8000));
  auto draws = hn::Zero(d);
#pragma GCC unroll 8
  for (const std::uint16_t step : poisson_steps()) {
    const auto reached = hn::Gt(samples, hn::Set(d, static_cast<std::int16_t>(step - 0x8001)));
    draws = hn::IfThenElse(reached, hn::Add(draws, hn::Set(d, 1)), draws);
  }
  return hn::BitCast(Wide(), draws);
}
#endif

void poisson_words(std::uint64_t seed, const std::uint64_t* units, int count, std::uint32_t octet,
                   std::uint64_t* words) {
  int i = 0;
#if HWY_TARGET != HWY_SCALAR
  const Wide d;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  for (; i + lanes <= count; i += lanes) {
    Words even;
    Words odd;
    philox(seed, hn::LoadU(d, units + i), octet, Philox::poisson_stream, even, odd);
    hn::StoreU(hn::Or(poisson_draws(even), hn::ShiftLeft<8>(poisson_draws(odd))), d, words + i);
  }
#endif
  for (; i < count; ++i) words[i] = poisson_octet(seed, units[i], octet);
}

/// The random words of `count` pairs of multinomial draws, from pair `first`.
void multinomial_words(std::uint64_t seed, std::uint64_t first, int count, std::uint32_t replicate,
                       std::uint64_t* words) {
  int i = 0;
#if HWY_TARGET != HWY_SCALAR
  const Wide d;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  for (; i + lanes <= count; i += lanes, words += 2 * hn::Lanes(d)) {
    Words even;
    Words odd;
    philox(seed, hn::Add(hn::Iota(d, 0), hn::Set(d, first + i)), replicate,
           Philox::multinomial_stream, even, odd);
    hn::StoreInterleaved2(even, odd, d, words);
  }
#endif
  for (; i < count; ++i) {
    const auto pair = kernels::philox(seed, first + i, replicate, Philox::multinomial_stream);
    words = std::copy(pair.begin(), pair.end(), words);
  }
}

}  // namespace cumetrics::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cumetrics::kernels::cpu {

HWY_EXPORT(poisson_words);
HWY_EXPORT(multinomial_words);

void fill_words(const Draws& draws, const std::uint64_t* units, int count, std::int64_t octet,
                std::uint64_t* words) {
  if (draws.kind == Draws::Kind::poisson) {
    HWY_DYNAMIC_DISPATCH(poisson_words)(draws.seed, units, count, draws.first / 8 + octet, words);
  } else if (draws.kind == Draws::Kind::jackknife) {
    tabulate(words, count, [=](int i) { return draws.jackknife_word(units[i], octet); });
  } else {
    for (int i = 0; i < count; ++i) words[i] = draws.multinomial_word(units[i], octet);
  }
}

Buffer<std::uint64_t> draw_multinomial(Workers& workers, const Draws& draws) {
  const auto units = static_cast<std::int64_t>(draws.strata.units);
  Buffer<std::uint64_t> table = workers.pool.take<std::uint64_t>(draws.count / 8 * units);
  workers.for_each(draws.count / 8, [&](std::int64_t octet) {
    // One replicate's counts take an eighth of the cache that the octet's words would.
    const Buffer<std::uint8_t> spare = workers.pool.take<std::uint8_t>(8 * units);
    std::fill_n(spare.get(), 8 * units, 0);
    TileArray<std::uint64_t> random;
    TileArray<std::uint32_t> picks;
    for (int lane = 0; lane < 8; ++lane) {
      std::uint8_t* counts = spare.get() + lane * units;
      for_each_tile(0, units, [&](std::int64_t first, int count) {
        HWY_DYNAMIC_DISPATCH(multinomial_words)
        (draws.seed, first / 2, (count + 1) / 2, draws.first + 8 * octet + lane, random);
        tabulate(picks.values, count, [first, strata = draws.strata, words = random.values](int i) {
          return strata.pick(first + i, words[i]);
        });
        for (int i = 0; i < count; ++i) ++counts[picks[i]];
      });
    }
    vectorized([units, counts = spare.get(), out = table.get() + octet * units] {
      std::uint8_t* __restrict bytes = reinterpret_cast<std::uint8_t*>(out);
      for (std::int64_t unit = 0; unit < units; ++unit) {
        for (int lane = 0; lane < 8; ++lane) bytes[8 * unit + lane] = counts[lane * units + unit];
      }
    });
  });
  return table;
}

}  // namespace cumetrics::kernels::cpu
#endif
