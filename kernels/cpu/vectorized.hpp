#pragma once

#include <hwy/detect_targets.h>

#include <array>
#include <cstdint>

#include "kernels/math/portable.hpp"

// Plain loops over the formulas of math/ are left to the compiler's vectoriser, once for each
// instruction set. What it cannot find (compression, prefix sums, Philox) is written in Highway.
namespace cumetrics::kernels::cpu {

/// The target that Highway's dispatch has chosen.
std::int64_t chosen_target();

#if HWY_ARCH_X86
template <class Loop>
[[gnu::flatten, gnu::target("avx2,bmi2,f16c,avx512f,avx512vl,avx512dq,avx512bw")]] auto on_avx512(
    Loop loop) {
  return loop();
}

template <class Loop>
[[gnu::flatten, gnu::target("avx2,bmi2,f16c")]] auto on_avx2(Loop loop) {
  return loop();
}
#endif

template <class Loop>
[[gnu::flatten, gnu::noinline]] auto on_baseline(Loop loop) {
  return loop();
}

/// Runs `loop`, and all that it calls, compiled for the chosen target. Capture by value: a store
/// might change what is captured by reference, and that stops the vectoriser.
template <class Loop>
auto vectorized(Loop loop) {
#if HWY_ARCH_X86
  // Better targets have lower bits.
  const std::int64_t target = chosen_target();
  if (target <= HWY_AVX3) return on_avx512(loop);
  if (target <= HWY_AVX2) return on_avx2(loop);
#endif
  return on_baseline(loop);
}

/// Writes `formula(i)` to `out[i]` for each i below `count`.
template <class T, class Formula>
void tabulate(T* out, int count, Formula formula) {
  vectorized([=] {
    T* __restrict values = out;
    for (int i = 0; i < count; ++i) values[i] = formula(i);
  });
}

template <class T>
Range<T> range_of(const T* values, int count) {
  return vectorized([=] {
    Range<T> seen;
    for (int i = 0; i < count; ++i) seen = merge(seen, {values[i], values[i]});
    return seen;
  });
}

/// Reduces a formula of the index below `count`, inside `vectorized`. The lanes are spelled out, so
/// the order of the sum, and its bits, are the same on every target.
struct Lanes {
  static constexpr int width = 32;
  int count;

  template <class Formula>
  double sum(Formula formula) const {
    return reduce(0., formula, [](double a, double b) { return a + b; });
  }

  template <class Formula>
  double max(Formula formula) const {
    return reduce(-infinity, formula, [](double a, double b) { return larger(a, b); });
  }

  /// Both sums of a formula that gives two terms.
  template <class Formula>
  std::array<double, 2> sums(Formula formula) const {
    alignas(64) double first[width] = {};
    alignas(64) double second[width] = {};
    visit([&](int lane, int i) {
      const std::array<double, 2> terms = formula(i);
      first[lane] += terms[0];
      second[lane] += terms[1];
    });
    const auto add = [](double a, double b) { return a + b; };
    return {collapse(first, add), collapse(second, add)};
  }

  /// Writes each lane's product.
  template <class Formula>
  void multiply(double* products, Formula formula) const {
    for (int lane = 0; lane < width; ++lane) products[lane] = 1;
    visit([&](int lane, int i) { products[lane] *= formula(i); });
  }

  template <class Weight, class Value>
  auto first_weighted(Weight weight, Value value) const {
    int i = 0;
    while (i + 1 < count && weight(i) == 0) ++i;
    return value(i);
  }

 private:
  template <class Body>
  void visit(Body body) const {
    int base = 0;
    for (; base + width <= count; base += width) {
      for (int lane = 0; lane < width; ++lane) body(lane, base + lane);
    }
    for (int lane = 0; lane < count - base; ++lane) body(lane, base + lane);
  }

  template <class Formula, class Combine>
  double reduce(double identity, Formula formula, Combine combine) const {
    alignas(64) double lanes[width];
    for (double& lane : lanes) lane = identity;
    visit([&](int lane, int i) { lanes[lane] = combine(lanes[lane], formula(i)); });
    return collapse(lanes, combine);
  }

  template <class Combine>
  static double collapse(const double* lanes, Combine combine) {
    alignas(64) double eight[8];
#pragma GCC unroll 1
    for (int i = 0; i < 8; ++i) {
      eight[i] = combine(combine(lanes[i], lanes[i + 8]), combine(lanes[i + 16], lanes[i + 24]));
    }
    return combine(combine(combine(eight[0], eight[4]), combine(eight[2], eight[6])),
                   combine(combine(eight[1], eight[5]), combine(eight[3], eight[7])));
  }
};

}  // namespace cumetrics::kernels::cpu
