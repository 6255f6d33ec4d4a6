#pragma once

#include <cstddef>
#include <cstdint>

namespace cumetrics::emulator {

struct AddressRange {
  std::uintptr_t start = 0;
  std::size_t size = 0;

  static AddressRange of(const void* memory, std::size_t size) {
    return {reinterpret_cast<std::uintptr_t>(memory), size};
  }

  /// With `bytes` zero, the address just past the end counts.
  bool contains(const void* address, std::size_t bytes = 1) const {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - start;
    return offset <= size && bytes <= size - offset;
  }
};

}  // namespace cumetrics::emulator
