#include "survival/heap.hpp"

#include <cstdlib>
#include <limits>
#include <new>
#include <utility>

namespace cumetrics::testing::heap {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t successes_left = unlimited;
std::size_t limit = unlimited;
bool failed = false;
std::int64_t live = 0;

bool grants(std::size_t bytes) {
  const bool granted = successes_left > 0 && bytes <= limit;
  if (granted) --successes_left;
  failed |= !granted;
  return granted;
}

}  // namespace

void plan_failure(std::size_t successes) { successes_left = successes; }

bool clear_failure() {
  successes_left = unlimited;
  return std::exchange(failed, false);
}

void set_limit(std::size_t bytes) { limit = bytes; }
std::int64_t live_blocks() { return live; }

}  // namespace cumetrics::testing::heap

namespace heap = cumetrics::testing::heap;

// The linker's --wrap sends the program's own calls here.
extern "C" {

void* __real_aligned_alloc(std::size_t alignment, std::size_t bytes);
void* __real_realloc(void* block, std::size_t bytes);
void __real_free(void* block);

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
  if (!heap::grants(bytes)) return nullptr;
  ++heap::live;
  return __real_aligned_alloc(alignment, bytes);
}

void* __wrap_realloc(void* block, std::size_t bytes) {
  if (!heap::grants(bytes)) return nullptr;
  heap::live += block == nullptr ? 1 : 0;
  return __real_realloc(block, bytes);
}

void __wrap_free(void* block) {
  heap::live -= block != nullptr ? 1 : 0;
  __real_free(block);
}
}

// A sanitizer replaces each form separately, so none can be left to forward to another.
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return __wrap_realloc(nullptr, bytes);
}
void* operator new(std::size_t bytes) {
  if (void* block = operator new(bytes, std::nothrow)) return block;
  throw std::bad_alloc();
}
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t) noexcept { __wrap_free(block); }
void operator delete[](void* block) noexcept { __wrap_free(block); }
void operator delete[](void* block, std::size_t) noexcept { __wrap_free(block); }
