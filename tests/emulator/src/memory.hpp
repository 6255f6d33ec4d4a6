/// Device and pinned allocations. Device memory can be touched only while queued work runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "address_range.hpp"

namespace cumetrics::emulator {

enum class Space : std::uint8_t { pageable, pinned, device };

/// Ends the process if the bytes start in the device's address space but are not all in one live
/// allocation.
Space space_of(const void* address, std::size_t bytes);

AddressRange device_address_space();

/// Null if the memory is not available. The contents are garbage.
void* allocate_device(std::size_t bytes);
void* allocate_pinned(std::size_t bytes);

/// Freeing takes two steps. After `retire_device` the memory cannot be named in new work, and after
/// `recycle_device`, which takes the size that the first returns, no work may touch it.
std::size_t retire_device(void* memory);
void recycle_device(void* memory, std::size_t bytes);
void free_pinned(void* memory);

/// Each does nothing if the memory is already in that state.
void open_device_memory();
void close_device_memory();

}  // namespace cumetrics::emulator
