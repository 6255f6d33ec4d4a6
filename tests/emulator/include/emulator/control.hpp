/// What a test can set and observe on the emulated device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cumetrics::emulator {

/// The order of threads and blocks: 0 is ascending, 1 descending, and any other number seeds a
/// shuffle. It starts as CUMETRICS_SCHEDULE, or 0, and applies to the work that runs from now on.
void set_schedule(std::uint64_t schedule);
std::uint64_t schedule();

inline constexpr std::size_t default_device_capacity = std::size_t{4} << 30;

/// Allocations fail once the live device bytes would exceed `bytes`.
void set_device_capacity(std::size_t bytes);

/// What can be made to fail.
enum class Fallible : std::uint8_t {
  /// Of device or pinned memory. It fails as a full device does, until `clear_failure`.
  allocation,
  /// Only the one launch fails.
  launch,
};

/// Lets `successes` such operations through, and fails the next.
void plan_failure(Fallible operation, std::size_t successes);
/// Returns whether the planned failure happened.
bool clear_failure();

/// Work is counted when it is queued.
struct Counters {
  std::size_t launches = 0;  ///< Includes CUB's.
  /// Waits for a stream, an event or the device, and blocking copies. Excludes the wait in a free.
  std::size_t synchronisations = 0;
  std::size_t bytes_to_device = 0;
  std::size_t bytes_to_host = 0;
  std::size_t bytes_within_device = 0;
  std::size_t device_allocations = 0;
  /// Of device or pinned memory; each waits for the device.
  std::size_t frees = 0;
  std::size_t live_device_bytes = 0;
  std::size_t peak_device_bytes = 0;
};

Counters counters();

/// Zeroes the counters, except that the live bytes stay and become the peak.
void reset_counters();

}  // namespace cumetrics::emulator
