#include "memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iterator>
#include <map>
#include <string_view>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "sanitizer.hpp"

namespace cumetrics::emulator {
namespace {

// All device memory is one mapping, so that hiding it from the host takes one system call and an
// allocation takes none. It is cut into slots whose sizes are powers of two.
constexpr std::size_t arena_bytes = std::size_t{64} << 30;
/// Also the alignment that cudaMalloc promises.
constexpr std::size_t red_zone_bytes = 256;
/// How much freed memory of each slot size is kept out of use, to expose stale pointers.
constexpr std::size_t quarantine_bytes = 64 << 10;
/// Protecting memory costs time for each resident page, so larger slots give theirs back.
constexpr std::size_t large_slot_bytes = 2 << 20;

using Allocations = std::map<const void*, std::size_t>;

struct Memory {
  std::size_t carved_bytes = 0;
  bool open = false;
  Allocations device;
  Allocations pinned;
  std::map<void*, std::size_t> awaiting_garbage;
  std::map<std::size_t, std::deque<std::byte*>> free_slots;
};

std::byte* arena = nullptr;
struct sigaction previous_fault_handler;

std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

std::size_t slot_bytes_for(std::size_t bytes) { return std::bit_ceil(bytes + 2 * red_zone_bytes); }

/// Names the cause, then lets the access fault again into the sanitizer's handler for a trace.
void explain_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (device_address_space().contains(fault->si_addr)) {
    const std::string_view message = immortal<Memory>().open
                                         ? "emulator: access far outside any device allocation\n"
                                         : "emulator: host code touched device memory\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  }
  sigaction(SIGSEGV, &previous_fault_handler, nullptr);
}

void reserve_arena() {
  void* const mapping = mmap(nullptr, arena_bytes + large_slot_bytes, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) fail("cannot reserve the device's address space");
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  arena = static_cast<std::byte*>(mapping) + (round_up(address, large_slot_bytes) - address);
  // Huge pages, where the system grants them, make a change of protection cheap.
  madvise(arena, arena_bytes, MADV_HUGEPAGE);
  struct sigaction handler {};
  handler.sa_sigaction = explain_fault;
  handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &handler, &previous_fault_handler);
}

std::byte* take_slot(Memory& memory, std::size_t slot_bytes) {
  auto& free_slots = memory.free_slots[slot_bytes];
  if (free_slots.size() > std::max<std::size_t>(1, quarantine_bytes / slot_bytes)) {
    std::byte* const slot = free_slots.front();
    free_slots.pop_front();
    return slot;
  }
  if (arena == nullptr) reserve_arena();
  const std::size_t offset = round_up(memory.carved_bytes, std::min(slot_bytes, large_slot_bytes));
  if (offset + slot_bytes > arena_bytes) return nullptr;
  sanitizer::forbid(arena + memory.carved_bytes, offset + slot_bytes - memory.carved_bytes);
  memory.carved_bytes = offset + slot_bytes;
  return arena + offset;
}

bool holds(const Allocations& allocations, const void* address, std::size_t bytes) {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return false;
  const auto& [start, size] = *std::prev(after);
  return AddressRange::of(start, size).contains(address, bytes);
}

void set_open(Memory& memory, bool open) {
  if (memory.open == open) return;
  memory.open = open;
  if (arena == nullptr) return;
  const std::size_t bytes = round_up(memory.carved_bytes, large_slot_bytes);
  if (mprotect(arena, bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    fail("cannot change the protection of device memory");
  }
}

}  // namespace

AddressRange device_address_space() {
  return AddressRange::of(arena, arena == nullptr ? 0 : arena_bytes);
}

Space space_of(const void* address, std::size_t bytes) {
  const auto& memory = immortal<Memory>();
  if (device_address_space().contains(address)) {
    if (!holds(memory.device, address, bytes)) fail("not inside one live device allocation");
    return Space::device;
  }
  return holds(memory.pinned, address, bytes) ? Space::pinned : Space::pageable;
}

void* allocate_device(std::size_t bytes) {
  auto& memory = immortal<Memory>();
  Counters& counters = device().counters;
  if (bytes > arena_bytes || counters.live_device_bytes + bytes > device().capacity) return nullptr;
  std::byte* const slot = take_slot(memory, slot_bytes_for(bytes));
  if (slot == nullptr) return nullptr;
  void* const start = slot + red_zone_bytes;
  sanitizer::allow(start, bytes);
  memory.device.emplace(start, bytes);
  memory.awaiting_garbage.emplace(start, bytes);
  ++counters.device_allocations;
  counters.live_device_bytes += bytes;
  counters.peak_device_bytes = std::max(counters.peak_device_bytes, counters.live_device_bytes);
  return start;
}

std::size_t retire_device(void* start) {
  const auto entry = immortal<Memory>().device.extract(start);
  if (entry.empty()) fail("freeing a pointer that is not a live device allocation");
  device().counters.live_device_bytes -= entry.mapped();
  return entry.mapped();
}

void recycle_device(void* start, std::size_t bytes) {
  auto& memory = immortal<Memory>();
  std::byte* const slot = static_cast<std::byte*>(start) - red_zone_bytes;
  const std::size_t slot_bytes = slot_bytes_for(bytes);
  memory.awaiting_garbage.erase(start);
  sanitizer::forbid(start, round_up(bytes, red_zone_bytes));
  if (slot_bytes > large_slot_bytes) madvise(slot, slot_bytes, MADV_DONTNEED);
  memory.free_slots[slot_bytes].push_back(slot);
}

void* allocate_pinned(std::size_t bytes) {
  void* start = nullptr;
  if (bytes > default_device_capacity || posix_memalign(&start, red_zone_bytes, bytes) != 0) {
    return nullptr;
  }
  std::memset(start, garbage_byte, bytes);
  immortal<Memory>().pinned.emplace(start, bytes);
  return start;
}

void free_pinned(void* start) {
  if (immortal<Memory>().pinned.erase(start) == 0) {
    fail("freeing a pointer that is not a live pinned allocation");
  }
  std::free(start);
}

void open_device_memory() {
  auto& memory = immortal<Memory>();
  set_open(memory, true);
  for (const auto& [start, bytes] : memory.awaiting_garbage)
    std::memset(start, garbage_byte, bytes);
  memory.awaiting_garbage.clear();
}

void close_device_memory() { set_open(immortal<Memory>(), false); }

}  // namespace cumetrics::emulator
