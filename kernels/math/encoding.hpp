#pragma once

#include <cumetrics/array.hpp>

#include "kernels/math/portable.hpp"

namespace cumetrics::kernels {

inline constexpr int dtype_count = static_cast<int>(DType::float64) + 1;

/// Calls `body` with an unsigned integer as wide as the dtype.
template <class Body>
void with_element_of(DType dtype, Body body) {
  if (size_of(dtype) == 1) return body(std::uint8_t{});
  if (size_of(dtype) == 2) return body(std::uint16_t{});
  if (size_of(dtype) == 4) return body(std::uint32_t{});
  return body(std::uint64_t{});
}

/// How a dtype's bits map to sort keys. Keys rise as values fall, so that an ascending sort puts
/// the highest score first. Equal values share a key, -0.0 with 0.0 too, and a key is no wider
/// than its dtype.
struct Encoding {
  enum class Kind : std::uint8_t { boolean, integer, floating };

  DType dtype = DType::float64;
  Kind kind = Kind::floating;
  std::uint64_t sign = 0;
  /// An integer's key is its bits with these flipped.
  std::uint64_t flip = 0;
  /// The keys of everything but NaN.
  Range<std::uint64_t> numbers = {};
};

CUMETRICS_HOST_DEVICE constexpr Encoding encoding_of(DType dtype) {
  using Kind = Encoding::Kind;
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(dtype) - 1);
  const std::uint64_t all = sign | (sign - 1);
  const auto floating = [&](std::uint64_t infinite) {
    return Encoding{dtype, Kind::floating, sign, 0, {sign - 1 - infinite, sign - 1 + infinite}};
  };
  switch (dtype) {
    case DType::boolean:
      return {dtype, Kind::boolean, sign, 1, {0, 1}};
    case DType::float16:
      return floating(0x7c00);
    case DType::bfloat16:
      return floating(0x7f80);
    case DType::float32:
      return floating(0x7f800000);
    case DType::float64:
      return floating(0x7ff0000000000000);
    case DType::int8:
    case DType::int16:
    case DType::int32:
    case DType::int64:
      return {dtype, Kind::integer, sign, sign - 1, {0, all}};
    default:
      return {dtype, Kind::integer, sign, all, {0, all}};
  }
}

template <class Word>
CUMETRICS_HOST_DEVICE Word sort_key(Word bits, const Encoding& encoding) {
  if (encoding.kind == Encoding::Kind::boolean) return bits == 0;
  if (encoding.kind == Encoding::Kind::integer) return bits ^ static_cast<Word>(encoding.flip);
  const auto zero = static_cast<Word>(encoding.sign - 1);
  const Word size = bits & zero;
  return bits > zero ? zero + size : zero - size;
}

template <class Word>
CUMETRICS_HOST_DEVICE Word bits_of_key(Word key, const Encoding& encoding) {
  if (encoding.kind != Encoding::Kind::floating) return key ^ static_cast<Word>(encoding.flip);
  const auto zero = static_cast<Word>(encoding.sign - 1);
  return key > zero ? key + 1 : zero - key;
}

CUMETRICS_HOST_DEVICE float float16_value(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7fff;
  const float subnormal = static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F;
  const std::uint32_t normal = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
  return bits_as<float>((size < 0x400 ? bits_as<std::uint32_t>(subnormal) : normal) |
                        (bits & 0x8000) << 16);
}

/// A number and what rounding it to float64 lost, as for a 64-bit integer beyond 2^53.
struct Exact {
  double value = 0;
  double residue = 0;
};

CUMETRICS_HOST_DEVICE double operator-(Exact a, Exact b) {
  return (a.value - b.value) + (a.residue - b.residue);
}

/// `base` plus `shift`, with the rounding kept in the residue.
CUMETRICS_HOST_DEVICE Exact moved(Exact base, double shift) {
  const double value = base.value + shift;
  const double applied = value - base.value;
  return {value, base.residue + ((shift - applied) + (base.value - (value - applied)))};
}

CUMETRICS_HOST_DEVICE constexpr bool has_residue(DType dtype) {
  return dtype == DType::int64 || dtype == DType::uint64;
}

template <class Word>
CUMETRICS_HOST_DEVICE Exact decode(Word bits, DType dtype) {
  const auto word = static_cast<std::uint32_t>(bits);
  const auto wide = static_cast<std::uint64_t>(bits);
  switch (dtype) {
    case DType::boolean:
      return {word != 0 ? 1. : 0.};
    case DType::int8:
      return {static_cast<double>(static_cast<std::int8_t>(word))};
    case DType::int16:
      return {static_cast<double>(static_cast<std::int16_t>(word))};
    case DType::uint8:
    case DType::uint16:
    case DType::int32:
      return {static_cast<double>(static_cast<std::int32_t>(word))};
    case DType::uint32:
      return {static_cast<double>(word)};
    case DType::float16:
      return {float16_value(word)};
    case DType::bfloat16:
      return {bits_as<float>(word << 16)};
    case DType::float32:
      return {bits_as<float>(word)};
    case DType::float64:
      return {bits_as<double>(wide)};
    default:
      // Each half goes into the mantissa of a power of two, which needs no 64-bit conversion.
      const bool is_signed = dtype == DType::int64;
      const std::uint64_t top = (wide >> 32) ^ (is_signed ? 0x80000000 : 0);
      const double high =
          bits_as<double>(top | 0x4530000000000000) - (is_signed ? 0x1p84 + 0x1p63 : 0x1p84);
      const double low = bits_as<double>((wide & 0xffffffff) | 0x4330000000000000) - 0x1p52;
      const double value = high + low;
      return {value, (high - value) + low};
  }
}

template <class Word>
CUMETRICS_HOST_DEVICE double value_of_key(Word key, const Encoding& encoding) {
  return decode(bits_of_key(key, encoding), encoding.dtype).value;
}

/// A label or a threshold in key form; absent where the dtype has no such value.
struct OptionalKey {
  std::uint64_t key = 0;
  bool present = false;

  template <class Word>
  CUMETRICS_HOST_DEVICE bool is(Word other) const {
    return present & (other == static_cast<Word>(key));
  }

  /// Whether the other key's value is at least this key's.
  template <class Word>
  CUMETRICS_HOST_DEVICE bool is_reached_by(Word other) const {
    return present & (other <= static_cast<Word>(key));
  }
};

}  // namespace cumetrics::kernels
