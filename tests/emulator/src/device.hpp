/// The emulated device's limits, and the state that all runtime calls share.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <random>

#include "emulator/control.hpp"

namespace cumetrics::emulator {

inline constexpr int max_block_threads = 1024;
inline constexpr int max_block_depth = 64;
inline constexpr int max_grid_width = 0x7fffffff;
inline constexpr int max_grid_height = 65535;
inline constexpr int default_shared_bytes = 48 << 10;
/// A T4's, the least of any supported card.
inline constexpr int opt_in_shared_bytes = 64 << 10;

/// Fills memory whose contents CUDA leaves undefined.
inline constexpr int garbage_byte = 0xA5;

/// Held throughout a runtime call, and so while any kernel runs. It guards all emulator state.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_runtime();

struct PlannedFailure {
  Fallible operation;
  std::size_t successes;
  bool happened = false;
};

struct Device {
  std::uint64_t schedule = 0;
  std::mt19937_64 shuffler;
  std::size_t capacity = default_device_capacity;
  Counters counters;
  std::optional<PlannedFailure> failure = {};
};

Device& device();

/// Counts an operation, and tells whether `plan_failure` has it fail.
bool fails_now(Fallible operation);

/// Makes `error` the calling thread's last error, and returns it.
cudaError_t set_last_error(cudaError_t error);

/// State that is never destroyed, so that static destructors may still call the runtime.
template <class T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
}

}  // namespace cumetrics::emulator
