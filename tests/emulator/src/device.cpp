#include "device.hpp"

#include <sanitizer/common_interface_defs.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "emulator/simt.hpp"

namespace cumetrics::emulator {
namespace {

std::uint64_t schedule_from_environment() {
  const char* const variable = std::getenv("CUMETRICS_SCHEDULE");
  const std::string_view text = variable == nullptr ? "" : variable;
  if (text.empty()) return 0;
  std::uint64_t value = 0;
  const char* const end = text.end();
  const auto parsed = std::from_chars(text.begin(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) {
    fail("CUMETRICS_SCHEDULE must be 0 (ascending), 1 (descending) or a larger integer (a seed)");
  }
  return value;
}

Device initial_device() {
  const std::uint64_t schedule = schedule_from_environment();
  return {schedule, std::mt19937_64(schedule), default_device_capacity, {}};
}

}  // namespace

void fail(std::string_view reason) {
  std::fprintf(stderr, "emulator: %.*s\n", static_cast<int>(reason.size()), reason.data());
  __sanitizer_print_stack_trace();
  std::abort();
}

std::unique_lock<std::recursive_mutex> lock_runtime() {
  return std::unique_lock(immortal<std::recursive_mutex>());
}

Device& device() {
  static Device instance = initial_device();
  return instance;
}

void set_schedule(std::uint64_t schedule) {
  const auto lock = lock_runtime();
  device().schedule = schedule;
  device().shuffler.seed(schedule);
}

std::uint64_t schedule() {
  const auto lock = lock_runtime();
  return device().schedule;
}

void set_device_capacity(std::size_t bytes) {
  const auto lock = lock_runtime();
  device().capacity = bytes;
}

void plan_failure(Fallible operation, std::size_t successes) {
  const auto lock = lock_runtime();
  device().failure = {operation, successes};
}

bool clear_failure() {
  const auto lock = lock_runtime();
  const std::optional<PlannedFailure> failure = std::exchange(device().failure, {});
  return failure && failure->happened;
}

bool fails_now(Fallible operation) {
  std::optional<PlannedFailure>& failure = device().failure;
  if (!failure || failure->operation != operation) return false;
  if (failure->happened) return operation == Fallible::allocation;
  failure->happened = failure->successes-- == 0;
  return failure->happened;
}

Counters counters() {
  const auto lock = lock_runtime();
  return device().counters;
}

void reset_counters() {
  const auto lock = lock_runtime();
  const std::size_t live = device().counters.live_device_bytes;
  device().counters = {.live_device_bytes = live, .peak_device_bytes = live};
}

}  // namespace cumetrics::emulator
