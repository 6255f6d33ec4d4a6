#include "kernels/cpu/draws.hpp"

#include <algorithm>

#include "kernels/cpu/executor.hpp"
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

/// A round waits on a multiply, so it takes this many independent vectors to fill the processor.
constexpr int interleaved = 4;
constexpr int lanes = hn::MaxLanes(Wide());

/// `philox` with a counter in each lane: `index(v)` gives vector v's, and `use(v, first, second)`
/// gets its words. Only the low half of each x is meaningful: the multiply ignores the rest.
template <class Index, class Use>
HWY_INLINE void philox(std::uint64_t key, std::uint32_t sequence, std::uint32_t stream, Index index,
                       Use use) {
  const Wide d;
  Words x[interleaved][4];
#pragma GCC unroll interleaved
  for (int v = 0; v < interleaved; ++v) {
    x[v][0] = index(v);
    x[v][1] = hn::ShiftRight<32>(x[v][0]);
    x[v][2] = hn::Set(d, sequence);
    x[v][3] = hn::Set(d, stream);
  }
#pragma GCC unroll 10
  for (std::uint64_t round = 0; round < Philox::rounds; ++round) {
    const Words key0 = hn::Set(d, key + round * Philox::key_step0);
    const Words key1 = hn::Set(d, (key >> 32) + round * Philox::key_step1);
#pragma GCC unroll interleaved
    for (auto& [x0, x1, x2, x3] : x) {
      const Words product0 = multiply(x0, hn::Set(d, Philox::multiplier0));
      const Words product1 = multiply(x2, hn::Set(d, Philox::multiplier1));
      x0 = hn::Xor3(hn::ShiftRight<32>(product1), x1, key0);
      x1 = product1;
      x2 = hn::Xor3(hn::ShiftRight<32>(product0), x3, key1);
      x3 = product0;
    }
  }
  const Words low = hn::Set(d, 0xffffffff);
#pragma GCC unroll interleaved
  for (int v = 0; v < interleaved; ++v) {
    use(v, hn::OrAnd(hn::ShiftLeft<32>(x[v][1]), x[v][0], low),
        hn::OrAnd(hn::ShiftLeft<32>(x[v][3]), x[v][2], low));
  }
}

/// The draws of two words as `poisson_octet` orders them.
HWY_INLINE Words poisson_draws(Words even, Words odd) {
  // Few vectors hold a sample that reaches these.
  constexpr int rare_steps = 3;
  constexpr auto steps = poisson_steps();
  const hn::Repartition<std::int16_t, Wide> d;
  const auto signed_of = [&](Words words) HWY_ATTR {
    return hn::Xor(hn::BitCast(d, words), hn::Set(d, -0x8000));
  };
  const auto reached = [&](auto samples, int k) HWY_ATTR {
    return hn::Gt(samples, hn::Set(d, static_cast<std::int16_t>(steps[k] - 0x8001)));
  };
  const auto low = signed_of(even);
  const auto high = signed_of(odd);
  auto draws = hn::Zero(d);
  auto high_draws = hn::Zero(d);
  const auto count = [&](int first, int end) HWY_ATTR {
#pragma GCC unroll 8
    for (int k = first; k < end; ++k) {
      draws = hn::IfThenElse(reached(low, k), hn::Add(draws, hn::Set(d, 1)), draws);
      high_draws =
          hn::IfThenElse(reached(high, k), hn::Add(high_draws, hn::Set(d, 0x100)), high_draws);
    }
  };
  count(0, 8 - rare_steps);
  if (HWY_UNLIKELY(!hn::AllFalse(d, reached(hn::Max(low, high), 8 - rare_steps))))
    count(8 - rare_steps, 8);
  return hn::BitCast(Wide(), hn::Or(draws, high_draws));
}
#endif

void poisson_words(std::uint64_t seed, const std::uint64_t* units, int count, std::uint32_t octet,
                   std::uint64_t* words) {
  int i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; i + interleaved * lanes <= count; i += interleaved * lanes) {
    philox(
        seed, octet, Philox::poisson_stream,
        [&](int v) HWY_ATTR { return hn::LoadU(Wide(), &units[i + v * lanes]); },
        [&](int v, Words even, Words odd)
            HWY_ATTR { hn::StoreU(poisson_draws(even, odd), Wide(), &words[i + v * lanes]); });
  }
#endif
  for (; i < count; ++i) words[i] = poisson_octet(seed, units[i], octet);
}

/// The words of `calls` calls from number `first`; `words` is a whole tile.
void multinomial_words(std::uint64_t seed, std::uint64_t first, int calls, std::uint32_t replicate,
                       std::uint64_t* words) {
#if HWY_TARGET != HWY_SCALAR
  static_assert(tile_rows % (2 * interleaved * lanes) == 0);
  for (int i = 0; i < calls; i += interleaved * lanes) {
    const Words numbers = hn::Add(hn::Iota(Wide(), 0), hn::Set(Wide(), first + i));
    philox(
        seed, replicate, Philox::multinomial_stream,
        [&](std::uint64_t v) HWY_ATTR { return hn::Add(numbers, hn::Set(Wide(), v * lanes)); },
        [&](int v, Words even, Words odd)
            HWY_ATTR { hn::StoreInterleaved2(even, odd, Wide(), &words[2 * (i + v * lanes)]); });
  }
#else
  for (int i = 0; i < calls; ++i) {
    words = std::ranges::copy(philox(seed, first + i, replicate, Philox::multinomial_stream), words)
                .out;
  }
#endif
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
    // Plain loads beat a vector gather.
    const Draws own = draws;
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) words[i] = own.multinomial_word(units[i], octet);
  }
}

Buffer<std::uint64_t> CpuExecutor::draw_multinomial(const Draws& draws,
                                                    std::span<const std::uint32_t> bounds) {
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
      const std::uint32_t* stratum = bounds.data();
      for_each_tile(0, units, [&](std::int64_t first, int count) {
        const int per_call = draws_per_call(units);
        HWY_DYNAMIC_DISPATCH(multinomial_words)
        (draws.seed, first / per_call, divide_up(count, per_call), draws.first + 8 * octet + lane,
         random);
        const Elements<std::uint32_t> halves{reinterpret_cast<const std::byte*>(random.values)};
        for (int at = 0; at < count;) {
          while (first + at >= stratum[1]) ++stratum;
          const auto size = static_cast<int>(smaller<std::int64_t>(count, stratum[1] - first)) - at;
          const std::uint32_t begin = stratum[0];
          const std::uint32_t end = stratum[1];
          if (per_call == 4) {
            tabulate(picks.values + at, size,
                     [=](int i) { return pick(begin, end, halves[at + i]); });
          } else {
            tabulate(picks.values + at, size, [=](int i) {
              return pick(begin, end, halves[2 * (at + i) + 1], halves[2 * (at + i)]);
            });
          }
          at += size;
        }
#pragma GCC unroll 4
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
