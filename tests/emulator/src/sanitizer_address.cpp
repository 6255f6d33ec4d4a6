#include <sanitizer/asan_interface.h>

#include "sanitizer.hpp"

namespace cumetrics::emulator::sanitizer {

Context new_context(const void* stack, std::size_t stack_size) {
  return {stack, stack_size, nullptr};
}

void before_switch(Context& from, const Context& to) {
  __sanitizer_start_switch_fiber(&from.state, to.stack, to.stack_size);
}

// This is also how the bounds of the host thread's stack are learned.
void after_switch(Context& from, const Context& to) {
  __sanitizer_finish_switch_fiber(to.state, &from.stack, &from.stack_size);
}

void forbid(const void* memory, std::size_t size) { __asan_poison_memory_region(memory, size); }
void allow(const void* memory, std::size_t size) { __asan_unpoison_memory_region(memory, size); }

void release(void* /*tag*/) {}
void acquire(void* /*tag*/) {}
void begin_checked_block() {}
void end_checked_block() {}

}  // namespace cumetrics::emulator::sanitizer

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name.
extern "C" [[gnu::visibility("default")]] const char* __ubsan_default_options() {
  return "print_stacktrace=1";
}
