#pragma once

#include "kernels/math/portable.hpp"

// The C library's log and exp do not vectorise, and differ between the host and the device.
// These do neither, and stay within 4 units in the last place.
namespace cumetrics::kernels {

inline constexpr double ln2_high = 0x1.62e42fee00000p-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

/// log(x + residue) for finite x >= 0, where `residue` is what rounding took from x.
CUMETRICS_HOST_DEVICE double logarithm(double x, double residue = 0) {
  constexpr std::uint64_t sqrt_half = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t one = 0x3ff0000000000000;
  const bool tiny = x < 0x1p-1000;
  const auto shifted = bits_as<std::uint64_t>(x * (tiny ? 0x1p100 : 1)) + (one - sqrt_half);
  const double exponent =
      bits_as<double>(shifted >> 52 | 0x4330000000000000) - (tiny ? 0x1p52 + 1123 : 0x1p52 + 1023);
  const auto mantissa = bits_as<double>((shifted << 12 >> 12) + sqrt_half);

  // log(1 + f) = 2 atanh(s), and |s| < 0.172.
  const double f = (mantissa - 1) + (exponent == 0 ? residue : 0);
  const double s = f / (2 + f);
  const double z = s * s;
  const double zz = z * z;
  const double even = 2. / 3 + zz * (2. / 7 + zz * (2. / 11 + zz * (2. / 15 + zz * (2. / 19))));
  const double odd = 2. / 5 + zz * (2. / 9 + zz * (2. / 13 + zz * (2. / 17 + zz * (2. / 21))));
  const double series = z * even + zz * odd;
  const double result = exponent * ln2_high + (f - (s * (f - series) - exponent * ln2_low));
  return x == 0 ? -infinity : result;
}

/// log(1 + x) for finite x >= -1.
CUMETRICS_HOST_DEVICE double logarithm_1p(double x) {
  const double sum = 1 + x;
  return logarithm(sum, x - (sum - 1));
}

/// exp(-x) for x >= 0; results below 1e-307 are zero.
CUMETRICS_HOST_DEVICE double decay(double x) {
  constexpr double rounder = 0x1.8p52;
  const double rounded = rounder - x * 1.4426950408889634;
  const double exponent = rounded - rounder;
  const double r = (-x - exponent * ln2_high) - exponent * ln2_low;
  const double q = r * r;
  const double even =
      1. / 2 +
      q * (1. / 24 + q * (1. / 720 + q * (1. / 40320 + q * (1. / 3628800 + q * (1. / 479001600)))));
  const double odd =
      1. / 6 + q * (1. / 120 + q * (1. / 5040 + q * (1. / 362880 +
                                                     q * (1. / 39916800 + q * (1. / 6227020800)))));
  const auto scale = bits_as<double>((bits_as<std::uint64_t>(rounded) + 1023) << 52);
  return x > 707 ? 0 : (1 + (r + q * (even + r * odd))) * scale;
}

}  // namespace cumetrics::kernels
