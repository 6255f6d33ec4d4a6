/// What the emulator tells the sanitizer. One of sanitizer_address.cpp and sanitizer_thread.cpp
/// implements it; the emulator itself is never instrumented.
#pragma once

#include <cstddef>

namespace cumetrics::emulator::sanitizer {

/// The sanitizer's view of one stack.
struct Context {
  const void* stack = nullptr;
  std::size_t stack_size = 0;
  void* state = nullptr;
};

Context new_context(const void* stack, std::size_t stack_size);
void before_switch(Context& from, const Context& to);
void after_switch(Context& from, const Context& to);

/// Accesses before a release are ordered before those after a later acquire of the same tag.
void release(void* tag);
void acquire(void* tag);

void forbid(const void* memory, std::size_t size);
void allow(const void* memory, std::size_t size);

/// Bracket one block, on the host thread that runs it. Between them, that thread's own
/// thread-local variables hold garbage.
void begin_checked_block();
void end_checked_block();

}  // namespace cumetrics::emulator::sanitizer
