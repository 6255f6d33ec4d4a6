/// What overlay.py puts in place of CUB's inline PTX.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "emulator/collectives.hpp"

namespace cumetrics::emulator::ptx {

enum class Direction : std::uint8_t { up, down };

/// The lane that `shfl.sync` reads, or -1 if it is out of range. `control` holds the segment mask
/// in bits 8 to 12 and the clamp in bits 0 to 4.
inline int source_lane(Direction direction, int offset, int control) {
  const int self = lane();
  const int segment = control >> 8 & 31;
  const int limit = (self & segment) | (control & 31 & ~segment);
  const int step = offset & 31;
  if (direction == Direction::up) return self - step >= limit ? self - step : -1;
  return self + step <= limit ? self + step : -1;
}

template <class T>
T shift(Direction direction, const T& value, int offset, int control, unsigned mask) {
  const int source = source_lane(direction, offset, control);
  return shuffle(mask, value, source < 0 ? lane() : source);
}

/// One step of a warp's sum or prefix sum. Integers wrap.
template <class T>
T shift_and_add(Direction direction, T value, int offset, int control, unsigned mask) {
  const T other = shift(direction, value, offset, control, mask);
  if (source_lane(direction, offset, control) < 0) return value;
  if constexpr (std::is_integral_v<T>) {
    const auto wrapped = static_cast<std::uint64_t>(other) + static_cast<std::uint64_t>(value);
    return static_cast<T>(wrapped);
  } else {
    return other + value;
  }
}

inline unsigned bit_field(std::uint64_t value, unsigned first, unsigned count) {
  return static_cast<unsigned>(value >> first & ((std::uint64_t{1} << count) - 1));
}
inline unsigned shift_left(unsigned value, unsigned count) {
  return count > 31 ? 0 : value << count;
}
inline unsigned shift_right(unsigned value, unsigned count) {
  return count > 31 ? 0 : value >> count;
}

/// The lanes whose vote equals this lane's.
inline unsigned agreeing_lanes(bool vote) { return warp_match(~0U, vote ? 1 : 0); }

template <class T, class Register>
void load(const T* address, Register& result) {
  if constexpr (std::is_scalar_v<T>) {
    result = *address;
  } else {
    std::memcpy(&result, address, sizeof(T));
  }
}

template <class T>
void store(T* address, T value) {
  *address = value;
}

}  // namespace cumetrics::emulator::ptx
