#include "fiber.hpp"

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <utility>

#include "device.hpp"
#include "emulator/simt.hpp"

namespace cumetrics::emulator {
namespace {

constexpr std::size_t stack_bytes = 256 << 10;
constexpr std::size_t guard_bytes = 64 << 10;
constexpr std::size_t slot_bytes = guard_bytes + stack_bytes;
constexpr std::size_t pool_bytes = slot_bytes * max_block_threads;

/// Hands Boost.Context a stack that outlives it.
struct BorrowedStack {
  boost::context::stack_context stack;
  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context& /*stack*/) const {}
};

}  // namespace

void Fiber::start(void (*entry)()) {
  static void* const pool =
      mmap(nullptr, pool_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  static std::size_t slots_used = 0;
  if (pool == MAP_FAILED) fail("cannot reserve the threads' stacks");
  stacks_ = AddressRange::of(pool, pool_bytes);

  const std::size_t slot = slots_used++;
  std::byte* const bottom = static_cast<std::byte*>(pool) + slot * slot_bytes + guard_bytes;
  if (mprotect(bottom, stack_bytes, PROT_READ | PROT_WRITE) != 0) fail("cannot map a stack");
  context_ = sanitizer::new_context(bottom, stack_bytes);

  // Staggered tops keep the stacks from all competing for the same cache sets.
  BorrowedStack borrowed;
  borrowed.stack.size = stack_bytes - slot % 64 * 768;
  borrowed.stack.sp = bottom + borrowed.stack.size;
  continuation_ = {std::allocator_arg, borrowed, [this, entry](boost::context::fiber&& departed) {
                     arrive(std::move(departed));
                     entry();
                     return boost::context::fiber();
                   }};
  started_ = true;
}

void Fiber::switch_to(Fiber& next) {
  departing_ = this;
  sanitizer::before_switch(context_, next.context_);
  arrive(std::move(next.continuation_).resume());
}

void Fiber::arrive(boost::context::fiber&& departed) {
  sanitizer::after_switch(departing_->context_, context_);
  departing_->continuation_.swap(departed);
}

}  // namespace cumetrics::emulator
